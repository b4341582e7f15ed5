\ HiGHS 1.16.1 calls this infeasible, though x1 = 1 with the rest 0 is feasible.
Minimize
 obj: + 0 x0 + 0 x1 + 0 x3
Subject To
 r0: + 1 x0 - 3 x1 - 3000 x3 = -3
 r1: - 1 x0 >= 0
Bounds
 0 <= x3 <= 20000000
Generals
 x1 x3
End
