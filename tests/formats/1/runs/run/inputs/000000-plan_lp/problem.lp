\ A furniture workshop's week: how many of each piece earn the most?
\ If pieces could be split, the best plan would make 20.16 chairs and 4.96 tables.
\ The best plan in whole pieces rounds the tables up, to 5.
Maximize
 profit: 45 chairs + 80 tables + 140 cabinets
Subject To
 wood:      5 chairs + 20 tables + 25 cabinets <= 400
 labour:   10 chairs + 15 tables + 28 cabinets <= 500
 showroom:    chairs -  2 tables               >= 0
Bounds
 cabinets <= 8
General
 chairs tables cabinets
End
