status: optimal
=obj= 2420
chairs 20
tables 5
cabinets 8
