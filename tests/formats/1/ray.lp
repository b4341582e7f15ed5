Maximize
 obj: x
Subject To
 r: x - y <= 1
End
