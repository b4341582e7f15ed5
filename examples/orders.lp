\ The orders need more hours than the plant has.
Maximize
 profit: 3 doors + 5 windows
Subject To
 plant: 3 doors + 2 windows <= 30
 door_orders: doors >= 7
 window_orders: windows >= 8
 store: doors + windows <= 40
End
