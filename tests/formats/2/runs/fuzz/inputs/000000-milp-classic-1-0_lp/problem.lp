Maximize
 obj: + 3 x0 + 2 x1
Subject To
 r0: + 9 x0 + 7 x1 <= 29
 r1: + 8 x0 + 4 x1 <= 25
 r2: + 6 x0 + 5 x1 <= 19
 r3: + 6 x0 + 1 x1 <= 26
Generals
 x0 x1
End
