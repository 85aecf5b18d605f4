# Model-written instructions for the small_house flat, written without sight of the parser.
#
# One pool of cases was dealt at random into three splits:
#   tune    driven as often as wanted, while tuning
#   test    driven once, for the reported figures; do not read it or tune on it
#   lookup  parsed and looked up on the map, but never driven
#
# `start` is [x, y, yaw_deg], with yaw 0 facing +x and 90 facing +y. `targets` are the places to
# visit in order; the target `start` is the start position. A case with none asks for a thing that
# is not in the flat. A route's targets are what it says to reach or go through, and its end; what
# it only passes is left out.
#
# A place is a list of acceptable boxes. Each is the name of an object in the flat's objects.json,
# or [xmin, ymin, xmax, ymax] in metres, for what has no object of its own.
places:
  aircon: [AirconditionerA_01_001, AirconditionerB_01_001]
  tall_aircon: [AirconditionerB_01_001]
  ball: [Ball_01_001, Ball_01_003]
  gym_ball: [Ball_01_001]
  bedroom_ball: [Ball_01_003]
  barbell: [Dumbbell_01_001]
  bench: [FitnessEquipment_01_001]
  weights: [Dumbbell_01_001, FitnessEquipment_01_001]
  bed: [Bed_01_001]
  bin: [Trash_01_001, Trash_01_002]
  living_bin: [Trash_01_001]
  bedroom_bin: [Trash_01_002]
  brick_wall: [RoomWall_01_001]
  coffee_table: [CoffeeTable_01_001]
  curtains: [Curtain_01_001]
  desk: [ReadingDesk_01_001, ChairA_01_005]
  desk_chair: [ChairA_01_005]
  dining: [KitchenTable_01_001, ChairA_01_001, ChairA_01_002, ChairA_01_003, ChairA_01_004]
  dining_chair: [ChairA_01_001, ChairA_01_002, ChairA_01_003, ChairA_01_004]
  door: [Door_01_001]
  fridge: [Refrigerator_01_001]
  hood: [Rangehood_01_001]
  nightstand: [NightStand_01_001, NightStand_01_002]
  wardrobe_nightstand: [NightStand_01_002]
  orange_chair: [ChairD_01_001, ChairD_01_002, ChairD_01_003]
  orange_chairs: [ChairD_01_001, ChairD_01_002]
  bedroom_orange_chair: [ChairD_01_003]
  shoe_rack: [ShoeRack_01_001]
  side_table: [BalconyTable_01_001]
  sofa: [SofaC_01_001]
  tv: [TV_01_001, TV_02_001, TVCabinet_01_001]
  living_tv: [TV_01_001, TVCabinet_01_001]
  bedroom_tv: [TV_02_001]
  tv_stand: [TVCabinet_01_001]
  wardrobe: [Wardrobe_01_001]
  # Parts of the kitchen units
  counter: [[8.65, -5.45, 9.3, -2.2], [6.7, -5.45, 9.3, -4.8]]
  sink: [[7.75, -5.4, 8.55, -4.85]]
  stove: [[8.65, -3.85, 9.3, -2.85]]
  # Gaps
  bedroom_door: [[-2.7, -2.8, -2.3, 0.6]]
  bed_gap: [[-7.2, -1.4, -5.15, 1.0]]
  sofa_gap: [[-0.8, -4.85, 1.55, -3.1]]
  # Rooms, drawn short of their open sides, since being within 1.5 m counts
  bedroom: [[-9.3, -5.5, -4.0, 3.1]]
  living_room: [[-1.0, -5.5, 3.4, 1.5]]
  kitchen: [[6.5, -5.5, 9.3, -1.0]]
  gym: [[2.0, 2.0, 4.6, 5.5]]

tune:
  - {kind: errand, start: [6.5, -1.3, 270], text: "See if the front door is shut and come back.", targets: [door, start]}
  - {kind: errand, start: [0.1, 2.7, 270], text: "* Bed\n* Kitchen sink\n* Shoe rack\n* Coffee table", targets: [bed, sink, shoe_rack, coffee_table]}
  - {kind: errand, start: [7.2, -3.7, 45], text: "Step 1: shoe rack. Step 2: coffee table. Step 3: bed.", targets: [shoe_rack, coffee_table, bed]}
  - {kind: errand, start: [-3.0, -0.7, 45], text: "Make sure I didn't leave the stove on, then head back here.", targets: [stove, start]}
  - {kind: errand, start: [-4.3, -2.8, 315], text: "Could you please go to the sink, then over to the dining table, and finish at the bed? Thank you!", targets: [sink, dining, bed]}
  - {kind: errand, start: [1.1, 1.3, 180], text: "Pick up the tablet from the coffee table and take it to the desk.", targets: [coffee_table, desk]}
  - {kind: errand, start: [7.4, -4.1, 90], text: "weight bench → sink → bed", targets: [bench, sink, bed]}
  - {kind: errand, start: [1.7, 0.9, 180], text: "Go to the orange chair in the bedroom and after that to the kitchen sink.", targets: [bedroom_orange_chair, sink]}
  - {kind: errand, start: [1.0, 2.3, 270], text: "Turn off the stove and then wait at the dining table.", targets: [stove, dining]}
  - {kind: errand, start: [-4.7, -4.8, 90], text: "Go to the low table in front of the sofa and then to the tall wardrobe.", targets: [coffee_table, wardrobe]}
  - {kind: errand, start: [-4.7, -0.2, 90], text: "Do a round of the front door, the stove and the sink, then come back to this spot.", targets: [door, stove, sink, start]}
  - {kind: errand, start: [-3.5, 1.1, 270], text: "Go to the wooden front door and then to the black barbell.", targets: [door, barbell]}
  - {kind: errand, start: [-2.9, -2.0, 315], text: "Stop by the icebox, hon, then go on into the bedroom.", targets: [fridge, bedroom]}
  - {kind: errand, start: [-5.0, -4.0, 45], text: "Wait by the settee, but first have a look at the shoe rack.", targets: [shoe_rack, sofa]}
  - {kind: errand, start: [5.1, -3.8, 315], text: "Head to the ball near the orange chair behind the brick wall, then to the front door.", targets: [bedroom_ball, door]}
  - {kind: errand, start: [3.0, 0.1, 0], text: "Go to the bedroom TV (not the living room one), followed by the refrigerator.", targets: [bedroom_tv, fridge]}
  - {kind: errand, start: [1.4, 3.2, 0], text: "dining table > tv > bedside table", targets: [dining, tv, nightstand]}
  - {kind: errand, start: [0.3, 0.1, 225], text: "Go stand between the bed and the brick wall, then go to the dining table.", targets: [bed_gap, dining]}
  - {kind: single, start: [-3.7, -4.5, 90], text: "Could you go and stand by the wardrobe for me?", targets: [wardrobe]}
  - {kind: single, start: [-1.5, 0.2, 90], text: "Go to where we keep the shoes.", targets: [shoe_rack]}
  - {kind: single, start: [-1.5, -2.5, 0], text: "Please go to the kitchen sink.", targets: [sink]}
  - {kind: single, start: [6.1, -3.9, 0], text: "The game's on, get over to the living room television!", targets: [living_tv]}
  - {kind: route, start: [-4.4, 1.6, 90], text: "Turn around and walk away from the nightstand. Go left through the doorway, then right behind the sofa. Turn left at the corner and stop in front of the television.", targets: [bedroom_door, living_tv]}
  - {kind: route, start: [-4.4, -4.2, 90], text: "Walk forward, passing the end of the brick wall on your left. Continue between the bed and the wardrobe and stop at the nightstand.", targets: [wardrobe_nightstand]}
  - {kind: route, start: [-5.8, -0.3, 90], text: "Facing the bed, turn right. Go through the opening and bear left across the living room. Stop at the weight bench.", targets: [bedroom_door, bench]}
  - {kind: route, start: [-0.6, 2.4, 270], text: "Go forward to the sofa and turn left. Walk past the trash can and keep going until you reach the dining table.", targets: [sofa, dining]}
  - {kind: route, start: [3.4, 1, 270], text: "Go straight, passing the bin and the coffee table on your right. Turn right to the TV stand, walk along it, and stop at the tall white air conditioner.", targets: [tv_stand, tall_aircon]}
  - {kind: route, start: [-1.7, -1.2, 270], text: "go straight then turn left between the couch and the tv keep going then bear right and stop at the shoe rack", targets: [sofa_gap, shoe_rack]}
  - {kind: route, start: [-4.4, -4.2, 180], text: "Walk up to the exercise ball. Turn around, go out through the doorway, and stop at the back of the couch.", targets: [bedroom_ball, bedroom_door, sofa]}
  - {kind: route, start: [-1.7, -1.6, 0], text: "Turn right and follow the sofa round to the left, so that you pass between it and the TV. Keep straight on into the kitchen and stop at the cooker.", targets: [sofa_gap, stove]}
  - {kind: route, start: [1.2, 2.2, 180], text: "Turn left and walk toward the sofa. Before you get to it, turn right and enter the bedroom. Stop at the TV on the brick wall.", targets: [bedroom_door, bedroom_tv]}
  - {kind: route, start: [7.4, -0.9, 180], text: "With the fridge at your back, walk straight to the bin. Turn right and go forward. Stop once you reach the barbell.", targets: [living_bin, barbell]}
  - {kind: route, start: [-1.6, 0.4, 0], text: "Walk forward to the small trash can. Veer right and head for the wooden door. Wait in front of it.", targets: [living_bin, door]}
  - {kind: route, start: [-3.3, -3.6, 90], text: "Walk straight past the doorway on your right up to the wardrobe. Turn left, go around the foot of the bed, and stop at the desk.", targets: [wardrobe, desk]}
  - {kind: absent, start: [4.4, -1.9, 0], text: "Have a look at the grandfather clock.", targets: []}
  - {kind: absent, start: [1.3, 0.1, 135], text: "Go to the filing cabinet, please.", targets: []}
  - {kind: absent, start: [-3.2, 0.1, 225], text: "Check the microwave.", targets: []}
  - {kind: absent, start: [2.7, 4.9, 0], text: "Go to the dog bed.", targets: []}
  - {kind: absent, start: [-4.8, -0.3, 270], text: "Would you kindly proceed to the drum kit?", targets: []}
  - {kind: absent, start: [-3.8, -3.3, 90], text: "Shower, please.", targets: []}

test:
  - {kind: errand, start: [-7.0, -2.3, 90], text: "Go to the tall white air conditioner in the living room, then to the desk.", targets: [tall_aircon, desk]}
  - {kind: errand, start: [2.9, -1.3, 0], text: "GO TO THE BARBELL THEN THE FRONT DOOR", targets: [barbell, door]}
  - {kind: errand, start: [3.3, 0.7, 45], text: "stove then bed", targets: [stove, bed]}
  - {kind: errand, start: [-0.9, 3.3, 45], text: "Go to the bin in the lounge and then the bin in the bedroom.", targets: [living_bin, bedroom_bin]}
  - {kind: errand, start: [7.2, -2.6, 0], text: "Make your way to one of the bedside tables, and thereafter to the shoe rack.", targets: [nightstand, shoe_rack]}
  - {kind: errand, start: [-3.8, 0.7, 0], text: "Go to the couch, then the fridge, then back to the couch.", targets: [sofa, fridge, sofa]}
  - {kind: errand, start: [-3.3, -2.0, 225], text: "Head to where I wash the dishes and then to where my clothes hang.", targets: [sink, wardrobe]}
  - {kind: errand, start: [-3.6, 1.5, 225], text: "Go to the front door, let Grandma in, and show her to the dining table.", targets: [door, dining]}
  - {kind: errand, start: [7.8, -3.8, 225], text: "A. Wardrobe\nB. Stove\nC. Television", targets: [wardrobe, stove, tv]}
  - {kind: errand, start: [-4.4, -4.1, 270], text: "Check both TVs: the one in the living room first, then the one in the bedroom.", targets: [living_tv, bedroom_tv]}
  - {kind: errand, start: [-5.1, -2.6, 135], text: "Go to the dinning tabel, then go to the dsek.", targets: [dining, desk]}
  - {kind: errand, start: [6.1, -1.0, 225], text: "Skip the kitchen today. Just the sofa and then the desk.", targets: [sofa, desk]}
  - {kind: errand, start: [-3.2, 1.1, 0], text: "Go to the window with the drapes, then to the weight bench.", targets: [curtains, bench]}
  - {kind: errand, start: [8.5, 1.9, 90], text: "Hey buddy, roll on over to the TV stand and then go hang out by the bench press.", targets: [tv_stand, bench]}
  - {kind: errand, start: [-7.6, 0.4, 225], text: "barbell => shoe rack => stove => bed", targets: [barbell, shoe_rack, stove, bed]}
  - {kind: errand, start: [-6.9, -2.4, 270], text: "Nip to the coffee table and back again, cheers.", targets: [coffee_table, start]}
  - {kind: errand, start: [0.7, 3.0, 270], text: "Have a quick look in the bedroom, then wait in the dining area by the table.", targets: [bedroom, dining]}
  - {kind: errand, start: [2.1, 1.4, 0], text: "- stove\n- fridge\n- the bin in the living room", targets: [stove, fridge, living_bin]}
  - {kind: errand, start: [6.4, -0.8, 270], text: "Before heading to the front door, stop at the desk.", targets: [desk, door]}
  - {kind: errand, start: [1.7, 3.3, 180], text: "Please proceed to the desk. Then proceed to the coffee table. Then proceed to the front door.", targets: [desk, coffee_table, door]}
  - {kind: errand, start: [-1.5, 2.1, 135], text: "tv cabinet then wardrobe thx", targets: [tv_stand, wardrobe]}
  - {kind: errand, start: [-0.8, 2.7, 180], text: "take the rubbish out - go to the bin then to the front door", targets: [bin, door]}
  - {kind: errand, start: [-0.2, -4.0, 225], text: "Finish at the weight bench, but go to the fridge and then the wardrobe first.", targets: [fridge, wardrobe, bench]}
  - {kind: errand, start: [-7.4, -2.2, 270], text: "Go to the armoire, go to the refrigerator, and return to your starting point.", targets: [wardrobe, fridge, start]}
  - {kind: single, start: [-4.2, -0.7, 45], text: "Wait at the table between the orange chairs.", targets: [side_table]}
  - {kind: single, start: [-0.7, 0.9, 180], text: "Go to the trash can next to the coffee table.", targets: [living_bin]}
  - {kind: single, start: [-4.0, -2.6, 180], text: "Dinner's ready! Come to the dining table.", targets: [dining]}
  - {kind: single, start: [-3.8, -5.0, 225], text: "Fridge.", targets: [fridge]}
  - {kind: single, start: [-3.8, 0.6, 90], text: "Park next to the wooden TV stand.", targets: [tv_stand]}
  - {kind: single, start: [-4.2, -0.2, 180], text: "Go to an orange chair, any one will do.", targets: [orange_chair]}
  - {kind: route, start: [4.6, -1.2, 90], text: "Go ahead and slightly left to the weight bench. Turn left and pass the barbell. Stop at the small table between the orange chairs.", targets: [bench, side_table]}
  - {kind: route, start: [-0.4, 1.2, 180], text: "Bear left and go through the doorway. Walk behind the brick wall, keeping it on your right. Pass the ball and stop at the orange chair in the corner.", targets: [bedroom_door, bedroom_orange_chair]}
  - {kind: route, start: [3.6, -3.6, 90], text: "Walk straight across the room to the weight bench. Turn left, go around the barbell and stop by the orange chairs.", targets: [bench, orange_chairs]}
  - {kind: route, start: [6.4, -1.6, 180], text: "Go straight until you reach the coffee table. Turn right and walk to the barbell. Stop.", targets: [coffee_table, barbell]}
  - {kind: route, start: [6, -3.8, 135], text: "Walk diagonally across the room to the trash can. Keep going the same way toward the windows. Stop at the small orange table.", targets: [living_bin, side_table]}
  - {kind: route, start: [5.2, -2.2, 45], text: "Go to the dining table ahead of you. Turn left, walk toward the white sofa, and stop when you reach the coffee table.", targets: [dining, coffee_table]}
  - {kind: route, start: [7.6, -4.1, 180], text: "Go forward to the front door on your left. Then go around the wooden screen and continue into the living room. Wait by the sofa.", targets: [door, sofa]}
  - {kind: route, start: [4.6, 0.6, 270], text: "Walk straight down to the shoe rack. Turn right and follow the wall. Stop when you get to the TV stand.", targets: [shoe_rack, tv_stand]}
  - {kind: route, start: [4.6, 0.6, 180], text: "Head straight across the living room, passing the weights on your right. Go through the bedroom doorway, past the bed, and wait at the desk.", targets: [bedroom_door, desk]}
  - {kind: route, start: [-0.3, 0.1, 180], text: "Enter the bedroom and keep to the right of the brick wall. Walk up to the TV, then continue to the waste basket by the desk and stop.", targets: [bedroom_door, bedroom_tv, bedroom_bin]}
  - {kind: route, start: [-1.6, 2.6, 0], text: "Go straight to the barbell. Step around it on the right and continue to the dining table. Then bear right and stop at the fridge.", targets: [barbell, dining, fridge]}
  - {kind: route, start: [-5.8, -0.3, 180], text: "Go toward the window and turn right to the desk. Turn around, walk back past the bed and stop in the doorway.", targets: [desk, bedroom_door]}
  - {kind: route, start: [-4.6, -0.6, 0], text: "Exit the bedroom and turn left. Walk to the orange chairs, turn right, and stop at the blue exercise ball.", targets: [bedroom_door, orange_chairs, gym_ball]}
  - {kind: route, start: [0.8, 0.6, 0], text: "walk forward till you hit the dining table then hang a right and go all the way to the front door", targets: [dining, door]}
  - {kind: route, start: [3.6, 0.3, 180], text: "Walk straight past the sofa on your left and enter the bedroom. Keep going and stop at the foot of the bed.", targets: [bedroom_door, bed]}
  - {kind: route, start: [6.6, -1.2, 270], text: "Walk down to the front door and turn right. Go around the screen, past the shoe rack, and stop in front of the TV stand.", targets: [door, tv_stand]}
  - {kind: route, start: [8.3, 2.4, 180], text: "Walk behind the dining chairs, with the table on your left. At the wooden screen turn left. Go all the way across the room and stop at the shoe rack.", targets: [shoe_rack]}
  - {kind: route, start: [7.3, -2, 180], text: "Head out of the kitchen and pass to the right of the coffee table and sofa. Enter the bedroom, turn right, and stop at the nightstand next to the wardrobe.", targets: [bedroom_door, wardrobe_nightstand]}
  - {kind: route, start: [7.6, -4.1, 90], text: "Walk past the stove to the fridge. Turn left and walk out of the kitchen. Stop at the little bin on the edge of the rug.", targets: [fridge, living_bin]}
  - {kind: route, start: [-6.5, -0.2, 0], text: "Go straight and leave the bedroom through the wide opening. Stop when you reach the sofa.", targets: [bedroom_door, sofa]}
  - {kind: absent, start: [-1.4, -1.4, 90], text: "I left my bag on the beanbag, go there.", targets: []}
  - {kind: absent, start: [3.8, -1.9, 90], text: "Go look at the dartboard.", targets: []}
  - {kind: absent, start: [6.4, 2.5, 135], text: "go to the bunk beds", targets: []}
  - {kind: absent, start: [6.9, -3.1, 270], text: "Park next to the floor lamp.", targets: []}
  - {kind: absent, start: [4.2, -1.7, 135], text: "Find the fireplace.", targets: []}
  - {kind: absent, start: [-5.7, -2.4, 270], text: "Go to the printer and see if it's finished.", targets: []}
  - {kind: absent, start: [6.0, -4.7, 270], text: "Go over to the coat stand.", targets: []}
  - {kind: absent, start: [-2.3, -1.4, 315], text: "Pop over to the ironing board, would you?", targets: []}
  - {kind: absent, start: [1.4, -4.2, 0], text: "Wait next to the barbecue grill.", targets: []}
  - {kind: absent, start: [4.2, -3.1, 180], text: "i want my teddy bear go find it", targets: []}

lookup:
  - {kind: errand, start: [-5.6, 0.1, 225], text: "Before you settle by the TV unit, do have a peek at the kitchen sink.", targets: [sink, tv_stand]}
  - {kind: errand, start: [-5.8, -3.3, 225], text: "Right, bedtime rounds: the hob, the front door, and then the bed.", targets: [stove, door, bed]}
  - {kind: errand, start: [3.1, -1.2, 90], text: "Go to the gym ball, not the one in the bedroom, and then the sink.", targets: [gym_ball, sink]}
  - {kind: errand, start: [0.6, -0.9, 135], text: "Go to the TV console, and from there to the double bed.", targets: [tv_stand, bed]}
  - {kind: errand, start: [-2.1, -1.2, 180], text: "Go check on the bed (the cat might be on it) and then return here.", targets: [bed, start]}
  - {kind: errand, start: [-8.1, -2.4, 180], text: "Swing past the fridge and then park yourself at the pair of orange chairs.", targets: [fridge, orange_chairs]}
  - {kind: errand, start: [1.5, 1.4, 180], text: "Go to the wardrobe, but not before you've checked the front door.", targets: [door, wardrobe]}
  - {kind: errand, start: [4.4, -2.4, 270], text: "Go to the wardrobe in the bedroom and then out to the two orange seats.", targets: [wardrobe, orange_chairs]}
  - {kind: errand, start: [3.5, -3.9, 0], text: "plz go 2 the wardobe then the couhc", targets: [wardrobe, sofa]}
  - {kind: errand, start: [-3.4, -2.9, 180], text: "Go to the exercise ball next to the weights, then to the shoe rack.", targets: [gym_ball, shoe_rack]}
  - {kind: errand, start: [-3.4, -0.8, 45], text: "Take a look at the range hood and then the wooden coffee table.", targets: [hood, coffee_table]}
  - {kind: errand, start: [-1.7, 2.2, 0], text: "Fridge first, sink second, dining table last.", targets: [fridge, sink, dining]}
  - {kind: errand, start: [-5.7, -3.3, 270], text: "Good morning! Please stop at the kitchen table, carry on to the barbell, and end up at the wardrobe.", targets: [dining, barbell, wardrobe]}
  - {kind: errand, start: [3.2, -1.4, 315], text: "The delivery guy's here, so go to the front door, then head to the sectional.", targets: [door, sofa]}
  - {kind: errand, start: [-8.2, 0.0, 135], text: "Go into the kitchen and then come back to me here.", targets: [kitchen, start]}
  - {kind: errand, start: [7.6, -3.6, 0], text: "Would you be so kind as to visit the dining table and afterwards wait beside the wardrobe?", targets: [dining, wardrobe]}
  - {kind: errand, start: [-7.8, 0.2, 135], text: "orange side table --> sofa --> shoe rack", targets: [side_table, sofa, shoe_rack]}
  - {kind: errand, start: [5.0, -3.8, 0], text: "Stand between the sofa and the TV stand for a moment, then go to the front door.", targets: [sofa_gap, door]}
  - {kind: errand, start: [-4.7, -4.9, 315], text: "When you have been to the shoe shelf, go and wait at the foot of the bed.", targets: [shoe_rack, bed]}
  - {kind: errand, start: [4.4, -3.5, 180], text: "Check the television on the brick wall, then go to the barbell.", targets: [bedroom_tv, barbell]}
  - {kind: errand, start: [-0.3, 2.9, 270], text: "Refrigerator and then entrance door, please.", targets: [fridge, door]}
  - {kind: errand, start: [-5.7, -4.3, 90], text: "Clear the plates off the dining table, go to the living room trash, and finish up at the sink.", targets: [dining, living_bin, sink]}
  - {kind: errand, start: [7.6, -0.5, 45], text: "ok so um go to the shoe rack i guess and then like the dining table", targets: [shoe_rack, dining]}
  - {kind: errand, start: [2.1, 0.2, 0], text: "Your stops today are the closet, the dinner table and the front door, in that order.", targets: [wardrobe, dining, door]}
  - {kind: errand, start: [-5.1, -2.4, 45], text: "robot can you go to the sofa and then the bouncy ball and then the fridge pleeease", targets: [sofa, ball, fridge]}
  - {kind: errand, start: [3.9, 1.9, 90], text: "sink, barbell, desk, sofa", targets: [sink, barbell, desk, sofa]}
  - {kind: errand, start: [-8.0, -0.7, 45], text: "Living room, bedroom, kitchen.", targets: [living_room, bedroom, kitchen]}
  - {kind: errand, start: [-1.3, -0.9, 45], text: "Visit the trash can near the desk, then the kitchen sink.", targets: [bedroom_bin, sink]}
  - {kind: errand, start: [-0.2, 0.9, 0], text: "I think I left my glasses on the nightstand. Have a look there, then come find me on the sofa.", targets: [nightstand, sofa]}
  - {kind: errand, start: [4.6, 0.5, 270], text: "Check the small orange table for my mug. If you'd then go to the desk, that'd be grand.", targets: [side_table, desk]}
  - {kind: errand, start: [-3.8, -2.5, 0], text: "Go where we keep the milk cold, then where we eat dinner.", targets: [fridge, dining]}
  - {kind: errand, start: [-0.5, 2.3, 270], text: "go find the big blue ball!!! then go to mommys bed", targets: [ball, bed]}
  - {kind: errand, start: [1.7, -3.7, 270], text: "First go to the writing desk. Second, the TV in the living room. Third, the front door.", targets: [desk, living_tv, door]}
  - {kind: errand, start: [-0.0, -0.2, 315], text: "Grab me a beer from the fridge and bring it to the couch", targets: [fridge, sofa]}
  - {kind: errand, start: [-1.7, 1.7, 45], text: "Go to the desk. Oh, but before that, go to the barbell.", targets: [barbell, desk]}
  - {kind: errand, start: [-8.2, -0.4, 270], text: "Coffee table; refrigerator; weight bench; desk.", targets: [coffee_table, fridge, bench, desk]}
  - {kind: errand, start: [1.5, 1.1, 315], text: "Wardrobe, then front door.", targets: [wardrobe, door]}
  - {kind: errand, start: [-2.8, -0.2, 45], text: "lets play!! run to the ball then run to the wardrobe then run to the fridge", targets: [ball, wardrobe, fridge]}
  - {kind: errand, start: [-7.1, -2.1, 270], text: "Coffee table, then stove, then desk, then back to the start.", targets: [coffee_table, stove, desk, start]}
  - {kind: errand, start: [-1.1, 2.7, 315], text: "Wipe down the worktop in the kitchen, then go to the coffee table.", targets: [counter, coffee_table]}
  - {kind: errand, start: [5.5, -2.9, 90], text: "After checking the front door, go and sit in front of the living room telly.", targets: [door, living_tv]}
  - {kind: errand, start: [7.4, -4.3, 225], text: "Go to one of the navy chairs around the dining table, then to the bed.", targets: [dining_chair, bed]}
  - {kind: errand, start: [-0.8, 1.0, 225], text: "Go to the little table between the two orange chairs, then on to the fridge.", targets: [side_table, fridge]}
  - {kind: errand, start: [2.1, 1.5, 225], text: "Would you mind going to the kitchen sink? And then the bed, if it's not too much trouble.", targets: [sink, bed]}
  - {kind: errand, start: [-1.1, -0.1, 135], text: "Go to where I do my homework and then where the ice cream is kept", targets: [desk, fridge]}
  - {kind: errand, start: [-8.4, -3.2, 270], text: "Go to the kitchen and then to the bedroom.", targets: [kitchen, bedroom]}
  - {kind: errand, start: [3.7, -1.2, 315], text: "Go to the bedroom doorway and then over to the fridge.", targets: [bedroom_door, fridge]}
  - {kind: errand, start: [-1.5, -2.9, 315], text: "check teh stvoe then go to the excercise ball", targets: [stove, ball]}
  - {kind: errand, start: [-2.3, -2.2, 315], text: "Look for my phone on the coffee table and then on the night stand.", targets: [coffee_table, nightstand]}
  - {kind: errand, start: [6.8, -1.4, 90], text: "Go to the shoe rack near the front door. Don't bump into anything! Then go to the fridge.", targets: [shoe_rack, fridge]}
  - {kind: errand, start: [8.3, 1.8, 45], text: "Close the curtains, then go to the stove.", targets: [curtains, stove]}
  - {kind: errand, start: [-1.4, -2.1, 90], text: "Only after you have visited the workout bench should you go to the front door.", targets: [bench, door]}
  - {kind: errand, start: [-4.7, 0.5, 225], text: "Check the stove, then wait by the couch.", targets: [stove, sofa]}
  - {kind: errand, start: [-0.4, 3.0, 225], text: "goto teh desk thn the stove", targets: [desk, stove]}
  - {kind: errand, start: [-4.6, -4.9, 135], text: "Go to the kitchen counter. Once you're done there, go to the bed.", targets: [counter, bed]}
  - {kind: errand, start: [4.5, -3.1, 135], text: "Go to the chair in front of the desk, not the dining chairs, and then to the kitchen cabinets.", targets: [desk_chair, counter]}
  - {kind: errand, start: [-5.9, -3.4, 180], text: "Hit the fridge, then hit the bench press.", targets: [fridge, bench]}
  - {kind: errand, start: [-0.6, 0.9, 0], text: "Visit the black exercise bench before the bedside cabinet.", targets: [bench, nightstand]}
  - {kind: errand, start: [-6.9, -2.5, 180], text: "Go to the bed and then wait in the living room.", targets: [bed, living_room]}
  - {kind: errand, start: [-3.6, -2.7, 180], text: "Find a wastebasket and then go stand next to the fridge.", targets: [bin, fridge]}
  - {kind: errand, start: [-1.6, -3.7, 180], text: "Head for an orange chair and from there to the dining table.", targets: [orange_chair, dining]}
  - {kind: errand, start: [-5.8, -4.6, 90], text: "Go to the bed, then to the fridge, and then return to the bed.", targets: [bed, fridge, bed]}
  - {kind: errand, start: [5.8, -4.3, 45], text: "Dinner's at the dining table, so go there. Later we'll watch a movie, so go to the couch next.", targets: [dining, sofa]}
  - {kind: errand, start: [-0.4, 3.2, 225], text: "Could you try the white nightstand, then the dining table, then the couch? I've lost my keys again.", targets: [nightstand, dining, sofa]}
  - {kind: errand, start: [5.2, -2.5, 315], text: "Go to the air conditioner, then the sink.", targets: [aircon, sink]}
  - {kind: errand, start: [-7.0, -2.4, 45], text: "Go to the big L-shaped couch; then to the rack where the shoes go.", targets: [sofa, shoe_rack]}
  - {kind: errand, start: [3.3, -3.6, 270], text: "Prior to going to the weight bench, please call at the wardrobe.", targets: [wardrobe, bench]}
  - {kind: errand, start: [-2.0, 0.3, 45], text: "Go to the garbage can by the coffee table, not the one by the desk. Then go to the bed.", targets: [living_bin, bed]}
  - {kind: errand, start: [7.7, -3.4, 270], text: "Empty the bin by the bedroom window and then wait near the telly in the lounge.", targets: [bedroom_bin, living_tv]}
  - {kind: errand, start: [-8.5, -3.3, 0], text: "The tap's dripping again, go look at the sink, and when you're finished wait by an orange chair.", targets: [sink, orange_chair]}
  - {kind: errand, start: [3.1, -2.9, 90], text: "Sink, desk, then back to where you started.", targets: [sink, desk, start]}
  - {kind: errand, start: [-0.3, 2.1, 180], text: "Drive up to the brick wall and then to the grey fridge.", targets: [brick_wall, fridge]}
  - {kind: errand, start: [2.4, 3.9, 270], text: "Pop over to the shoe rack, would you, and then nip along to the wardrobe.", targets: [shoe_rack, wardrobe]}
  - {kind: errand, start: [-5.8, -4.5, 90], text: "I can smell something burning, go look at the cooker! Then come and tell me, I'll be at the desk.", targets: [stove, desk]}
  - {kind: errand, start: [-1.4, 1.6, 180], text: "Is the dining table clear? Go and see, then come straight back.", targets: [dining, start]}
  - {kind: errand, start: [-8.3, -0.5, 225], text: "Find the turquoise ball. Next, find the sink.", targets: [ball, sink]}
  - {kind: errand, start: [-0.2, 3.3, 180], text: "After the sofa, the sink.", targets: [sofa, sink]}
  - {kind: errand, start: [6.4, -4.4, 315], text: "Go to the gym area, then head into the kitchen.", targets: [gym, kitchen]}
  - {kind: errand, start: [-8.3, -0.3, 135], text: "Go to where I work out and then to where I sleep.", targets: [gym, bed]}
  - {kind: errand, start: [-5.6, -3.4, 45], text: "couch then stove then front door and stay there", targets: [sofa, stove, door]}
  - {kind: errand, start: [-0.3, 2.3, 270], text: "I'm going to lift, eat and then crash. So: weights, fridge, bed.", targets: [weights, fridge, bed]}
  - {kind: errand, start: [-2.4, -1.4, 225], text: "Go where I cook, and after that wait by the wardrobe.", targets: [stove, wardrobe]}
  - {kind: errand, start: [-5.1, -4.3, 315], text: "Go to the orange chairs by the big windows, then go check the burners on the stove.", targets: [orange_chairs, stove]}
  - {kind: errand, start: [7.8, -3.8, 0], text: "I need my trainers, so shoe rack first, and then meet me at the weights.", targets: [shoe_rack, weights]}
  - {kind: errand, start: [-5.9, -4.9, 0], text: "go to the weight bench then come back to where you are now", targets: [bench, start]}
  - {kind: errand, start: [3.4, -0.7, 315], text: "I need you at the television, then the weights bench, then the sink.", targets: [tv, bench, sink]}
  - {kind: errand, start: [6.8, -4.3, 90], text: "Go to the refridgerator and then the soffa", targets: [fridge, sofa]}
  - {kind: errand, start: [1.3, 0.4, 270], text: "Go to the fridge after you've been to the weight bench.", targets: [bench, fridge]}
  - {kind: errand, start: [-4.4, -2.1, 225], text: "first the barbell next the sink last the couch", targets: [barbell, sink, sofa]}
  - {kind: errand, start: [1.0, -4.2, 0], text: "Don't go to the bed. Go to the sink and then the couch.", targets: [sink, sofa]}
  - {kind: errand, start: [0.6, 3.3, 0], text: "Find the dark blue chair at the desk, then go to the white sofa.", targets: [desk_chair, sofa]}
  - {kind: errand, start: [0.7, 0.5, 270], text: "fridge -> coffee table -> desk", targets: [fridge, coffee_table, desk]}
  - {kind: errand, start: [-1.2, 2.3, 135], text: "1) bed 2) wardrobe 3) shoe rack 4) front door", targets: [bed, wardrobe, shoe_rack, door]}
  - {kind: errand, start: [6.2, -2.5, 270], text: "Go over to the blue curtains. After that, the dining table.", targets: [curtains, dining]}
  - {kind: errand, start: [-3.9, -4.6, 315], text: "Go to the TV, not the one in the bedroom, and then to the stove.", targets: [living_tv, stove]}
  - {kind: errand, start: [4.2, -1.8, 225], text: "End at the sink, having gone to the desk first.", targets: [desk, sink]}
  - {kind: errand, start: [-1.2, 2.1, 45], text: "Start with the yoga ball in the bedroom and end at the coffee table.", targets: [bedroom_ball, coffee_table]}
  - {kind: errand, start: [-4.8, -3.5, 315], text: "first go to the bed because teddy is there and then go to the table where we have breakfast", targets: [bed, dining]}
  - {kind: single, start: [-4.9, -3.2, 45], text: "That'll be the postman. Get the front door.", targets: [door]}
  - {kind: single, start: [-1.0, 0.4, 270], text: "Go where the washing-up gets done.", targets: [sink]}
  - {kind: single, start: [-1.7, -1.6, 315], text: "did i leave the hob on?? go check the stove", targets: [stove]}
  - {kind: single, start: [3.7, -2.0, 0], text: "Go to the wastepaper basket in the bedroom.", targets: [bedroom_bin]}
  - {kind: single, start: [-3.3, 0.2, 270], text: "Go to the TV, not the one in the living room.", targets: [bedroom_tv]}
  - {kind: single, start: [-3.3, -1.1, 180], text: "The remote's probably on the coffee table, go take a look.", targets: [coffee_table]}
  - {kind: single, start: [2.7, -3.9, 90], text: "I'm hungry. Go to the thing that keeps the food cold.", targets: [fridge]}
  - {kind: single, start: [4.7, -3.4, 135], text: "Go to the exercise ball that's near the weight bench.", targets: [gym_ball]}
  - {kind: single, start: [1.2, -0.4, 180], text: "Can you find the brick wall?", targets: [brick_wall]}
  - {kind: single, start: [5.9, -1.9, 180], text: "Off to the bedroom with you.", targets: [bedroom]}
  - {kind: single, start: [0.9, -0.1, 180], text: "i want the big blue ball go get it", targets: [ball]}
  - {kind: single, start: [-1.6, 2.7, 225], text: "Find the weight bench.", targets: [bench]}
  - {kind: single, start: [-8.4, -0.9, 270], text: "bedside table pls", targets: [nightstand]}
  - {kind: single, start: [4.7, 0.7, 90], text: "Meet me at my desk in five minutes.", targets: [desk]}
  - {kind: single, start: [5.6, -0.5, 180], text: "go to the coutch", targets: [sofa]}
  - {kind: single, start: [6.1, -3.5, 180], text: "Wait by the dark blue chairs in the dining area.", targets: [dining_chair]}
  - {kind: single, start: [2.6, -3.2, 225], text: "Head to the kitchen.", targets: [kitchen]}
  - {kind: single, start: [-5.1, -4.9, 225], text: "Navigate to the barbell and stop.", targets: [barbell]}
  - {kind: single, start: [8.8, 2.0, 180], text: "GO TO THE BED NOW", targets: [bed]}
  - {kind: single, start: [4.3, 0.3, 315], text: "Don't stay there, come over to the white sofa.", targets: [sofa]}
  - {kind: single, start: [3.6, -4.1, 45], text: "Go over to the curtains and open them.", targets: [curtains]}
  - {kind: single, start: [-3.6, -2.7, 0], text: "I'm shattered. Go and wait by the bed, would you?", targets: [bed]}
  - {kind: route, start: [1.2, 2.2, 0], text: "Go past the barbell, keeping it on your left, and on to the dining table. Turn right and walk through the kitchen. Stop at the sink.", targets: [dining, sink]}
  - {kind: route, start: [5.6, -3.2, 180], text: "Walk past the shoe rack on your left and go between the couch and the TV stand. Turn right, then left into the bedroom. Stop by the bed.", targets: [sofa_gap, bedroom_door, bed]}
  - {kind: route, start: [7.7, -2.6, 90], text: "Pass the fridge on your right and walk to the dining table. Turn left and go by the gym equipment. Veer right and wait by the orange chairs.", targets: [dining, orange_chairs]}
  - {kind: route, start: [3.2, -1.8, 180], text: "Turn left, then turn right to go between the sofa and the TV stand. Continue to the air conditioner, turn right, and stop at the opening to the bedroom.", targets: [sofa_gap, tall_aircon, bedroom_door]}
  - {kind: route, start: [0.4, 2.8, 270], text: "Walk toward the couch and stop off at the coffee table. Go round it on the left, head for the far wall and wait by the shoe rack.", targets: [coffee_table, shoe_rack]}
  - {kind: route, start: [5.2, 2.3, 270], text: "Walk past the dining table on your left and keep going to the front door. Turn left and go to the stove. That's where you stop.", targets: [door, stove]}
  - {kind: route, start: [5.6, -3.2, 90], text: "Go forward to the dining table. Go left around the wooden partition and stop at the weight bench.", targets: [dining, bench]}
  - {kind: route, start: [-6, -2.8, 0], text: "Follow the brick wall to its end and turn left around it. Walk to the bed and wait there.", targets: [bed]}
  - {kind: route, start: [-5.5, -3.2, 0], text: "Head toward the glass doors and exit through the opening to their left. Turn right, walk behind the couch, then turn left and stop at the TV stand.", targets: [bedroom_door, tv_stand]}
  - {kind: route, start: [1.8, 4.9, 270], text: "Walk away from the windows, passing the barbell on your left, until you reach the coffee table. Turn left and go on to the fridge.", targets: [coffee_table, fridge]}
  - {kind: route, start: [2.9, -4.2, 0], text: "Pass the shoe rack, go round the wooden screen to the front door, then carry on along the counter and stop at the sink.", targets: [door, sink]}
  - {kind: route, start: [-6.2, -0.4, 0], text: "exit the bedroom go past the sofa to the trash can then keep going into the kitchen and stop at the stove on the right", targets: [bedroom_door, living_bin, stove]}
  - {kind: route, start: [-1.6, 2.6, 270], text: "Walk along the black glass doors and turn right through the opening. Keep to the left of the brick wall and stop at the ball.", targets: [bedroom_door, bedroom_ball]}
  - {kind: route, start: [0.6, -4, 180], text: "Go to the end of the couch and turn right. Take the opening on your left into the bedroom, turn right and wait by the closet.", targets: [bedroom_door, wardrobe]}
  - {kind: route, start: [0.6, -4, 0], text: "Walk ahead with the television on your right until you reach the shoe rack. Turn left and cross the room. Stop at the dining table.", targets: [shoe_rack, dining]}
  - {kind: route, start: [4.6, -1.2, 0], text: "Walk to the fridge. Turn right. Walk to the sink. Turn right. Walk to the door and stop.", targets: [fridge, sink, door]}
  - {kind: route, start: [3.2, -2.6, 0], text: "Walk straight into the kitchen and up to the stove. Turn left and stop at the refrigerator.", targets: [stove, fridge]}
  - {kind: route, start: [-0.4, 1.2, 45], text: "Walk over to the barbell on the rug. Turn right and go across the living room, with the coffee table on your right. Wait at the shoe rack.", targets: [barbell, shoe_rack]}
  - {kind: route, start: [-3.3, 0.8, 270], text: "Go forward past the end of the brick wall and turn right. Walk to the blue ball and stop beside it.", targets: [bedroom_ball]}
  - {kind: route, start: [-7.7, 0.6, 270], text: "Turn left and walk out of the bedroom. Go past the end of the sofa, turn right, and stop at the coffee table.", targets: [bedroom_door, coffee_table]}
  - {kind: route, start: [-3.4, -1, 90], text: "Walk straight to the wardrobe. Turn left and stop at the side of the bed.", targets: [wardrobe, bed]}
  - {kind: route, start: [-4.8, -0.2, 0], text: "Go out of the bedroom and straight across the living room to the dining table. Turn right, pass the fridge and the stove on your left, and stop at the sink.", targets: [bedroom_door, dining, sink]}
  - {kind: route, start: [-5.2, -2.6, 180], text: "Walk past the blue ball to the orange chair. Turn around and go back along the brick wall. Wait in the doorway to the living room.", targets: [bedroom_orange_chair, bedroom_door]}
  - {kind: route, start: [6, -4.3, 90], text: "With the front door behind you, walk forward to the dining table. Turn right and wait in front of the refrigerator.", targets: [dining, fridge]}
  - {kind: route, start: [-3.3, -0.3, 180], text: "Walk between the bed and the brick wall up to the curtains. Turn right and stop at the desk.", targets: [curtains, desk]}
  - {kind: route, start: [0.8, 0.6, 90], text: "Head towards the windows and bear left to the little orange table. Turn round, walk back towards the settee, and wait in the doorway on your right.", targets: [side_table, bedroom_door]}
  - {kind: route, start: [-7.7, 0.2, 0], text: "Pass the bed and go out of the bedroom. Keep the sofa on your right and cross the living room. Stop in front of the fridge.", targets: [bedroom_door, fridge]}
  - {kind: route, start: [3.4, 1, 90], text: "Turn left, away from the weights. Walk straight through the living room and into the bedroom. Continue to the far end and stop at the blue curtains.", targets: [bedroom_door, curtains]}
  - {kind: route, start: [7.5, -3.3, 180], text: "Leave the kitchen and walk straight on to the sofa. Turn left and stop at the TV cabinet.", targets: [sofa, tv_stand]}
  - {kind: route, start: [8.3, 2.3, 270], text: "Walk ahead to the refrigerator, then turn right. Go straight into the living room and stop at the coffee table.", targets: [fridge, coffee_table]}
  - {kind: route, start: [1.6, 0.4, 180], text: "Go forward about two metres and turn right. Walk straight toward the windows and stop at the orange chairs.", targets: [orange_chairs]}
  - {kind: route, start: [7.5, -3.3, 0], text: "You're facing the stove. Turn left and walk to the fridge. Continue a little to the left and stop at the table with the blue chairs.", targets: [fridge, dining]}
  - {kind: route, start: [-0.6, 2.4, 90], text: "Turn your back on the orange chairs and walk to the couch. Turn right and go into the bedroom. Take another right and stop at the wardrobe.", targets: [sofa, bedroom_door, wardrobe]}
  - {kind: route, start: [7.5, -1.2, 270], text: "Walk along the counter with the stove on your left until you get to the sink. Turn right and go to the wooden door. Stop there.", targets: [sink, door]}
  - {kind: route, start: [-7.4, -2.7, 270], text: "Turn left and walk with the brick wall on your left. Leave the room, go round the left side of the sofa, and continue straight to the dining table.", targets: [bedroom_door, dining]}
  - {kind: route, start: [-7.7, 0, 90], text: "Step up to the desk on your left. Now go back around the bed and out the door. Angle left and stop at the barbell.", targets: [desk, bedroom_door, barbell]}
  - {kind: route, start: [3.2, -2.6, 270], text: "Take a few steps and turn right. Go between the TV and the sofa. Turn right at the end of the sofa and stop in the bedroom doorway on your left.", targets: [sofa_gap, bedroom_door]}
  - {kind: route, start: [3.6, -3.9, 180], text: "Walk between the sofa and the television. Carry on to the tall air conditioner in the corner and wait.", targets: [sofa_gap, tall_aircon]}
  - {kind: route, start: [-1.6, 0.4, 270], text: "Go straight behind the sofa until you reach the air conditioner. Turn left, pass the television on your right, and stop at the shoe rack.", targets: [tall_aircon, shoe_rack]}
  - {kind: route, start: [-4.4, 1.4, 270], text: "Walk forward, then turn left and go through the doorway. Turn left again and walk toward the windows. Stop at the two orange chairs.", targets: [bedroom_door, orange_chairs]}
  - {kind: route, start: [6, -4.3, 270], text: "Turn around and go up to the dining table. Turn left, walk onto the rug and stop at the barbell.", targets: [dining, barbell]}
  - {kind: route, start: [3.8, -0.4, 270], text: "Move forward three meters, then turn left. Once you are past the wooden screen, turn right and stop at the door.", targets: [door]}
  - {kind: route, start: [6.4, -1.6, 90], text: "Turn around, then angle left to the stove. Turn right and finish at the sink.", targets: [stove, sink]}
  - {kind: route, start: [-1.7, -3.8, 90], text: "Walk forward with the sofa on your right, all the way to the orange chairs. Make a right and stop next to the barbell.", targets: [orange_chairs, barbell]}
  - {kind: route, start: [2.9, -4.2, 90], text: "Walk forward to the trash can, then go just past it and turn left. Pass the sofa on your left and stop at the entrance to the bedroom.", targets: [living_bin, bedroom_door]}
  - {kind: absent, start: [3.0, -2.7, 180], text: "Swing by the hammock.", targets: []}
  - {kind: absent, start: [2.4, -4.3, 225], text: "Where's the vacuum cleaner? Go find it.", targets: []}
  - {kind: absent, start: [-4.1, -4.0, 135], text: "Could you go over to the washing machine for me?", targets: []}
  - {kind: absent, start: [1.7, 0.9, 180], text: "Go to the birdcage.", targets: []}
  - {kind: absent, start: [-1.9, -3.1, 90], text: "Go to the record player and put something on.", targets: []}
  - {kind: absent, start: [-1.1, 1.9, 45], text: "go to the toster", targets: []}
  - {kind: absent, start: [-0.8, -0.2, 90], text: "Head to the potted plant.", targets: []}
  - {kind: absent, start: [-1.0, -0.1, 225], text: "Go to the laundry basket and wait there.", targets: []}
  - {kind: absent, start: [5.8, -3.1, 45], text: "Stop at the ping pong table.", targets: []}
  - {kind: absent, start: [2.3, -0.1, 135], text: "Go check on the tumble dryer.", targets: []}
  - {kind: absent, start: [3.8, -1.5, 180], text: "go see the fishies in the fish tank!!", targets: []}
  - {kind: absent, start: [-1.9, 0.4, 90], text: "Go to the pushchair, ta.", targets: []}
  - {kind: absent, start: [-6.4, -3.0, 225], text: "Go to the bicycle.", targets: []}
  - {kind: absent, start: [7.6, -0.8, 225], text: "go to the rowing machene", targets: []}
  - {kind: absent, start: [6.0, 2.6, 180], text: "Drive to the water cooler.", targets: []}
  - {kind: absent, start: [-7.3, 0.4, 315], text: "Go to the bathtub.", targets: []}
  - {kind: absent, start: [5.6, -1.4, 135], text: "GO TO THE LADDER", targets: []}
  - {kind: absent, start: [8.8, 0.3, 315], text: "Go and wait at the bottom of the staircase.", targets: []}
  - {kind: absent, start: [-1.5, 0.5, 180], text: "Time for a run, meet me at the treadmill.", targets: []}
  - {kind: absent, start: [-5.0, -3.8, 180], text: "Go stand by the Christmas tree.", targets: []}
  - {kind: absent, start: [2.9, 0.3, 135], text: "Head over to the coffee machine.", targets: []}
  - {kind: absent, start: [-3.9, -5.0, 225], text: "The baby's crying, go to the crib.", targets: []}
  - {kind: absent, start: [-5.7, -4.2, 315], text: "Find the laptop.", targets: []}
  - {kind: absent, start: [1.6, 0.9, 225], text: "Go to the red suitcase.", targets: []}
  - {kind: absent, start: [-4.1, -0.2, 225], text: "Find the umbrella, it's about to rain.", targets: []}
  - {kind: absent, start: [-3.6, -2.3, 45], text: "Roll over to the pool table, buddy.", targets: []}
  - {kind: absent, start: [1.5, -4.2, 90], text: "Can you get to the sewing machine?", targets: []}
  - {kind: absent, start: [-4.9, -2.5, 135], text: "Go to the rocking horse.", targets: []}
  - {kind: absent, start: [-1.0, 2.3, 180], text: "Wait for me by the rocking chair.", targets: []}
  - {kind: absent, start: [-3.1, 1.0, 135], text: "Please wait by the bookshelf.", targets: []}
  - {kind: absent, start: [-4.5, 2.1, 270], text: "Head for the full-length mirror.", targets: []}
  - {kind: absent, start: [0.6, 2.5, 135], text: "Find my guitar.", targets: []}
  - {kind: absent, start: [-1.0, 0.7, 135], text: "Make your way to the wine rack.", targets: []}
  - {kind: absent, start: [2.5, 1.0, 225], text: "go to the toilet", targets: []}
  - {kind: absent, start: [4.6, -1.8, 135], text: "Navigate to the fire extinguisher.", targets: []}
