; The same with 1.61 for the golden ratio.
(set-logic QF_NIA)
(set-info :status sat)

(define-fun golden ((a Int) (b Int)) Bool (and (> b 0) (or (= a b) (> (* 100 a) (* 161 b)))))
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
