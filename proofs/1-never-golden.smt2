; No ratio of positive integers is the golden one: each such pair would give a smaller one.
(set-logic QF_NIA)
(set-info :status unsat)

(define-fun is-golden ((a Int) (b Int)) Bool (= (* a (- a b)) (* b b)))

(declare-const a Int)
(declare-const b Int)
(assert (and (>= a b) (>= b 1)))
(assert (is-golden a b))
(assert (not (and (< b a) (>= b (- a b)) (is-golden b (- a b)))))
(check-sat)
