; The same for the ratio 2, which pairs do have.
(set-logic QF_NIA)
(set-info :status sat)

(define-fun is-golden ((a Int) (b Int)) Bool (= (* a (- a b)) (* 2 b b)))

(declare-const a Int)
(declare-const b Int)
(assert (and (>= a b) (>= b 1)))
(assert (is-golden a b))
(assert (not (and (< b a) (>= b (- a b)) (is-golden b (- a b)))))
(check-sat)
