; From a position that the golden-ratio rule calls lost, every move leads to a smaller one that it
; calls won. This uses step 1.
(set-logic QF_NIA)
(set-info :status unsat)

(define-fun golden ((a Int) (b Int)) Bool (and (> b 0) (or (= a b) (> (* a (- a b)) (* b b)))))
(define-fun wins ((x Int) (y Int)) Bool (ite (>= x y) (golden x y) (golden y x)))

(declare-const a Int)
(declare-const b Int)
(assert (and (>= a b) (>= b 1)))
(declare-const k Int)
(define-fun left () Int (- a (* k b)))
(assert (distinct (* a (- a b)) (* b b)))
(assert (and (not (wins a b)) (>= k 1) (>= left 0)))
(assert (not (and (< left a) (wins left b))))
(check-sat)
