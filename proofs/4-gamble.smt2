; One turn of gamble(): it either stops with a win, which the golden-ratio rule confirms, or goes
; on to a smaller sorted pair, where that rule says the opposite. This uses step 1.
(set-logic QF_NIA)
(set-info :status unsat)

(define-fun golden ((a Int) (b Int)) Bool (and (> b 0) (or (= a b) (> (* a (- a b)) (* b b)))))
(define-fun stops ((quotient Int) (remainder Int)) Bool (or (> quotient 1) (= remainder 0)))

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
