; From a position that the golden-ratio rule calls won, one of the two largest multiples leads to
; one that it calls lost. q and r are the quotient and the remainder.
(set-logic QF_NIA)
(set-info :status unsat)

(define-fun golden ((a Int) (b Int)) Bool (and (> b 0) (or (= a b) (> (* a (- a b)) (* b b)))))
(define-fun wins ((x Int) (y Int)) Bool (ite (>= x y) (golden x y) (golden y x)))

(declare-const a Int)
(declare-const b Int)
(assert (and (>= a b) (>= b 1)))
(declare-const q Int)
(declare-const r Int)
(assert (and (= a (+ (* q b) r)) (>= r 0) (< r b)))
(assert (wins a b))
(assert (not (or (and (>= q 1) (not (wins r b))) (and (>= q 2) (not (wins (+ r b) b))))))
(check-sat)
