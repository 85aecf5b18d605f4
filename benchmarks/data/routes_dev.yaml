# Turn-by-turn routes in the four outside homes, to develop on.
# They are model-written, without sight of the parser or the policy.
# start: [x, y, yaw_deg], in metres; yaw 0 faces +x and 90 faces +y.
# targets: what the text says to reach or go through, in order, and its end. Each is a list of
# acceptable places: a name in the home's objects.json, or a box [xmin, ymin, xmax, ymax].

small_house:
  - {start: [7.5, -3.8, 180], text: "Leave the kitchen and carry straight on between the back of the sofa and the TV stand. Stop at the tall air conditioner in the corner on your left.", targets: [[[-0.8, -4.9, 1.6, -3.1]], [AirconditionerB_01_001]]}
  - {start: [0.0, 2.8, 270], text: "Walk toward the sofa and turn right. Go through the wide opening into the bedroom, then turn right again and stop in front of the wardrobe.", targets: [[[-2.7, -2.8, -2.3, 0.6]], [Wardrobe_01_001]]}
  - {start: [4.5, -3.5, 90], text: "go forward until the dining table is on your right then veer left and wait by the weight bench", targets: [[FitnessEquipment_01_001]]}
  - {start: [-4.3, 1.8, 270], text: "Head past the end of the brick wall and make a right behind it. Keep going until you get to the blue exercise ball, and stop there.", targets: [[Ball_01_003]]}
  - {start: [3.2, -3.8, 90], text: "Go straight, passing the coffee table on your left. Just after the little bin, turn left and cross the living room. Wait in the opening to the bedroom.", targets: [[[-2.7, -2.8, -2.3, 0.6]]]}

bow_flat:
  - {start: [6.6, -1.8, 180], text: "Walk to the green dresser and turn left to leave the bedroom. Go down the hall and take the second door on your left. Stop at the bathtub.", targets: [[Chest_02], [Doorway_05], [Bath_01]]}
  - {start: [1.6, -8.2, 0], text: "Exit the room with the piano on your right and go straight across the hallway. Keep to the left of the dining table and continue into the kitchen. Stop in front of the refrigerator.", targets: [[DoorFrame_03], [Doorway_01], [FridgeFreezer_01]]}
  - {start: [6.8, -5.5, 180], text: "out of the bathroom, turn right, then go in the door on your left. go round the foot of the bed and stop at the wardrobe", targets: [[Doorway_05], [Doorway_03], [Wardrobe_02]]}
  - {start: [8.6, -7.1, 225], text: "Go past the dining table and out into the hall. Take a right and follow the hall all the way to the end. Wait in the doorway of the green bedroom.", targets: [[DoorFrame_03], [Doorway_02]]}
  - {start: [4.5, -4.3, 270], text: "Head down the corridor towards the front door and turn right through the last opening. Cross the rug, with the fireplace on your left, and stop by the chest of drawers that has a plant on it.", targets: [[DoorFrame_02], [Chest_01]]}

round_flat:
  - {start: [3.5, -4.4, 180], text: "Leave the bathroom and turn left. Follow the hall past the double doors and keep going along the wall. Stop at the floor lamp in the corner.", targets: [[Doorway_02], [FloorUplight_01]]}
  - {start: [0.8, -8.6, 90], text: "Go straight up the hallway and into the bedroom at the end. Turn right, walk along the foot of the bed and stop at the round table.", targets: [[Doorway_01], [RoundTable_01]]}
  - {start: [2.6, -2.65, 180], text: "go to the radiator and take a left out the door then down the hall and when you reach the living room bear left between the bar and the armchair and stop at the couch", targets: [[HotWaterRadiator_01], [Doorway_01], [Sofa_01]]}
  - {start: [5.05, -8.0, 135], text: "Walk along the row of stools, keeping them on your right. At the end of the bar, turn right. Wait in front of the fridge.", targets: [[FridgeFreezer_01]]}
  - {start: [1.9, -6.3, 180], text: "Take a right into the corridor, then another right into the bathroom. Go past the tub and stop at the sink under the window.", targets: [[Doorway_02], [WashbasinWithCabinet_01]]}

replicacad_flat:
  - {start: [-1.1, 3.6, 270], text: "Come down the hallway into the kitchen and turn left. Pass the island on your right and go on to the sofa. Stop there.", targets: [[[-1.9, 0.6, -0.4, 1.0]], [Sofa_01]]}
  - {start: [3.5, -6.1, 90], text: "Walk between the dining table and the bookshelf, then turn left. Go past the beanbag and the potted tree and stop at the fridge.", targets: [[Fridge_01]]}
  - {start: [-1.0, -2.6, 0], text: "head straight for the couch and hang a right. keep the dining table on your right and stop at the beanbag next to the tv", targets: [[Sofa_01], [Beanbag_01]]}
  - {start: [2.5, -2.7, 180], text: "Go forward with the island on your right until you reach the kitchen counter. Turn right and follow it toward the hallway. Stop at the white chest of drawers on your left.", targets: [[KitchenCounter_01], [ChestOfDrawers_01]]}
  - {start: [2.5, -6.8, 180], text: "Go to the wooden sideboard with the lamps and turn right. Pass the dining table, then continue along the front of the sofa. Wait by the armchair in the corner.", targets: [[Cabinet_01], [Chair_02]]}
