; The same for a gamble() that goes on at a quotient of 2.
(set-logic QF_NIA)
(set-info :status sat)

(define-fun golden ((a Int) (b Int)) Bool (and (> b 0) (or (= a b) (> (* a (- a b)) (* b b)))))
(define-fun stops ((quotient Int) (remainder Int)) Bool (or (> quotient 2) (= remainder 0)))

(declare-const a Int)
(declare-const b Int)
(assert (and (>= a b) (>= b 1)))
(declare-const q Int)
(declare-const r Int)
(assert (and (= a (+ (* q b) r)) (>= r 0) (< r b)))
(assert (distinct (* a (- a b)) (* b b)))
(assert (not (ite (stops q r)
  (golden a b)
  (and (< b a) (>= b (- a b)) (= (golden a b) (not (golden b (- a b))))))))
(check-sat)
