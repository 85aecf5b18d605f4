# Turn-by-turn routes in the four outside homes, held out: nothing is tuned on them.
# They are model-written, without sight of the parser or the policy.
# start: [x, y, yaw_deg], in metres; yaw 0 faces +x and 90 faces +y.
# targets: what the text says to reach or go through, in order, and its end. Each is a list of
# acceptable places: a name in the home's objects.json, or a box [xmin, ymin, xmax, ymax].

small_house:
  - {start: [-3.8, -0.1, 0], text: "Exit the bedroom and walk right across the living room, keeping the couch to your right. When you get to the dining table, bear right into the kitchen. Stop in front of the stove.", targets: [[[-2.7, -2.8, -2.3, 0.6]], [KitchenTable_01_001, ChairA_01_001, ChairA_01_002, ChairA_01_003, ChairA_01_004], [CookingBench_01_001]]}
  - {start: [1.3, 2.8, 270], text: "Walk down to the coffee table and go around it on the left side. Continue toward the far wall and wait at the shoe rack, next to the wooden screen.", targets: [[CoffeeTable_01_001], [ShoeRack_01_001]]}
  - {start: [6.0, -4.6, 90], text: "With the front door behind you, walk up to the dining table and turn left. Go as far as the barbell and turn right just past it. Stop by the blue ball near the windows.", targets: [[KitchenTable_01_001, ChairA_01_001, ChairA_01_002, ChairA_01_003, ChairA_01_004], [Dumbbell_01_001], [Ball_01_001]]}
  - {start: [-7.7, 1.2, 270], text: "go toward the brick wall turn left and walk past the tv and out of the bedroom then turn left and stop at the orange chairs", targets: [[[-2.7, -2.8, -2.3, 0.6]], [ChairD_01_001, ChairD_01_002]]}
  - {start: [2.8, -4.0, 180], text: "Pass between the sofa and the TV, then turn right and take the big opening on your left. Keep to the right of the brick partition. You're done when you reach the bed.", targets: [[[-0.8, -4.9, 1.6, -3.1]], [[-2.7, -2.8, -2.3, 0.6]], [Bed_01_001]]}
  - {start: [-5.8, -3.8, 0], text: "Angle left to get out through the opening, then go around the couch, keeping it on your right. Once you pass the trash can, turn right and stop at the coffee table.", targets: [[[-2.7, -2.8, -2.3, 0.6]], [CoffeeTable_01_001]]}
  - {start: [5.3, 2.5, 0], text: "Go along the wall behind the dining chairs and turn right at the end of the table. Pass the refrigerator on your left, then the cooker. Finish at the kitchen counter in the corner, by the sink.", targets: [[[7.7, -5.4, 8.6, -4.8]]]}
  - {start: [7.2, -1.2, 0], text: "Turn around and head out of the kitchen. Before you get to the coffee table, go left, then right. Stop in front of the television.", targets: [[TV_01_001, TVCabinet_01_001]]}
  - {start: [0.8, 0.4, 180], text: "Straight ahead into the bedroom please. Take a right just before the bed and wait next to the nightstand.", targets: [[[-2.7, -2.8, -2.3, 0.6]], [NightStand_01_002]]}
  - {start: [-1.6, 2.4, 0], text: "walk over to the weights, bear right and go past the dining table on your left. stop when you're at the fridge", targets: [[Dumbbell_01_001, FitnessEquipment_01_001], [Refrigerator_01_001]]}
  - {start: [-1.5, -1.5, 180], text: "Enter the bedroom and pass on the right-hand side of the brick wall. Come to a stop in the space between the foot of the bed and the TV.", targets: [[[-2.7, -2.8, -2.3, 0.6]], [[-6.9, -1.4, -5.6, 1.0]]]}

bow_flat:
  - {start: [4.4, -9.2, 90], text: "Go up the hallway, past the radiator. Take the last door on the right and stop in front of the toilet.", targets: [[Doorway_04], [ToiletUnit_01]]}
  - {start: [1.3, -1.9, 315], text: "Walk around the corner of the bed and out of the room. Turn right, go down the hall and turn left after the radiator. Stop at the dining table.", targets: [[Doorway_03], [DoorFrame_03], [Table_05, Chair_03, Chair_04, Chair_05, Chair_06, Chair_07, Chair_08]]}
  - {start: [10.2, -8.4, 90], text: "leave the kitchen by the door on the left go through the dining room and when you get to the hall turn left and wait at the front door", targets: [[Doorway_01], [DoorFrame_03], [FrontDoor_01]]}
  - {start: [6.1, -8.4, 180], text: "Step out into the hall and make a right. Take the first door on your right, into the red bathroom. Cross the green mat and stop at the sink.", targets: [[DoorFrame_03], [Doorway_05], [Washbasin_01]]}
  - {start: [6.1, -3.98, 180], text: "Go out the door and straight across the hall into the bedroom opposite. Keep the bed on your right and stop at the round table with the flowers.", targets: [[Doorway_03], [RoundTable_03]]}
  - {start: [4.5, -5.2, 270], text: "Walk past the radiator and turn left into the dining room. Go by the table and through the door in the far left corner. In the kitchen turn right, pass the oven and stop at the sink.", targets: [[DoorFrame_03], [Doorway_01], [Sink_01]]}
  - {start: [1.7, -7.0, 270], text: "Go under the arch, turn left and walk out to the hallway. Turn left again and continue to the bedroom at the very end. Bear right between the beds and wait by the desk with the pink stools.", targets: [[DoorFrame_02], [Doorway_02], [Table_06, Stool_01, Stool_02]]}
  - {start: [7.7, -7.45, 180], text: "Head out of the dining room, across the hall and in past the piano. Turn right and go through the archway. Stop at the coffee table.", targets: [[DoorFrame_03], [RoundDoorFrame_01], [CoffeeTable_01]]}
  - {start: [6.8, -1.7, 200], text: "go past the dresser and left out of this room, immediately turn right into the other bedroom, then stop beside the double bed", targets: [[Doorway_02], [Doorway_03], [Bed_01]]}
  - {start: [6.7, -5.4, 0], text: "Turn around and leave the bathroom. Go left down the hall, then left again through the wide opening. Walk past the table on your right and stop in the kitchen doorway.", targets: [[Doorway_05], [DoorFrame_03], [Doorway_01]]}
  - {start: [2.7, -3.95, 0], text: "Through the door, then a right. Pass the low red table and take the second opening on your right. The piano will be on your left; wait beside it.", targets: [[Doorway_03], [DoorFrame_02], [Piano_01]]}

round_flat:
  - {start: [0.95, -1.6, 270], text: "Go out of the bedroom and take the first left. Walk past the blue shelves and stop by the toilet, which is just behind them on the right.", targets: [[Doorway_01], [Doorway_02], [ToiletUnit_01]]}
  - {start: [3.0, -8.9, 90], text: "Walk to the bar and turn left, then go right, up the corridor. Enter the room at the end. Keep the bed on your right and stop at the wardrobe.", targets: [[BarBox_02, Stool_04], [Doorway_01], [Wardrobe_01]]}
  - {start: [0.8, -3.9, 270], text: "Follow the hallway until it opens up, and head diagonally left past the end of the breakfast bar. Turn right between the armchair and the sofa. Cross the rug and stop in front of the TV.", targets: [[Carpet_02], [FlatTv_01, Chest_02]]}
  - {start: [3.9, -4.4, 180], text: "go past the bath and out the door turn right into the bedroom then right again go round the bed and stop at the dresser with the plant on top", targets: [[Doorway_02], [Doorway_01], [Chest_01]]}
  - {start: [0.75, -9.1, 90], text: "Walk forward past the armchairs and the front door. Turn right into the kitchen, between the counter and the bar. Pass the fridge and stop at the sink.", targets: [[Sink_01]]}
  - {start: [2.9, -4.3, 135], text: "Exit the bathroom, go left and walk to the white double doors. Turn left there and go along the bar on the side with the stools. Wait at the piano behind the couch.", targets: [[Doorway_02], [FrontDoor_01, FrontDoor_02], [Piano_01, Chair_03]]}
  - {start: [4.3, -7.6, 180], text: "Keep the stools on your right and head for the entrance doors. Make a right and go past the radiator. Stop in the doorway on your right.", targets: [[FrontDoor_01, FrontDoor_02], [Doorway_02]]}
  - {start: [3.4, -1.6, 250], text: "Squeeze between the bed and the chair and turn right. Take the door on your left and carry on down the hall. Stop at the first orange armchair you come to.", targets: [[Doorway_01], [Armchair_01]]}
  - {start: [1.2, -7.0, 270], text: "Turn around and go up the hall. Before the bedroom, turn right into the yellow room and wait by the tub.", targets: [[Doorway_02], [Bath_01]]}
  - {start: [3.2, -8.5, 0], text: "turn left and get off the rug, then left again at the stools. make a u-turn to the right around the end of the bar and go down the kitchen aisle to the cooker", targets: [[Cooker_01]]}
  - {start: [2.9, -2.65, 180], text: "Head for the door and turn left through it. Go down the hallway, past the bathroom. Turn left at the corner and stop at the refrigerator.", targets: [[Doorway_01], [FridgeFreezer_01]]}

replicacad_flat:
  - {start: [2.5, -0.1, 180], text: "Walk past the monitor on the wall, with the island on your left. Turn right into the hallway. Stop at the brown door on your right.", targets: [[[-1.9, 0.6, -0.4, 1.0]], [Door_01]]}
  - {start: [-1.1, 2.6, 270], text: "Go straight, along the kitchen counter, until you reach the armchair by the fridge. Turn left and walk past the plant. Then bear right and stop at the dining table.", targets: [[Chair_05], [Table_04, Chair_03, Chair_04]]}
  - {start: [2.4, -0.6, 270], text: "Walk past the sofa and go around the left side of the dark table. At the end turn right and stop in front of the television.", targets: [[TvScreen_01, Tvstand_01]]}
  - {start: [-1.1, -1.4, 180], text: "turn around go round the right side of the wooden island and cross the room then bear right and stop at the white bookcase", targets: [[WallCabinet_02]]}
  - {start: [1.5, -6.7, 0], text: "Pass the TV on your right and turn left at the beanbag. Go by the shelves and stop at the little round table just before the couch.", targets: [[Beanbag_01], [Table_02]]}
  - {start: [3.4, -4.6, 90], text: "Head up to the sofa and turn left. Cross into the kitchen, turn right at the counter and continue into the hall. Wait next to the coats hanging on your left.", targets: [[Sofa_01], [KitchenCounter_01], [Cloth_01, Cloth_02, Cloth_03, Rack_01]]}
  - {start: [-0.6, -0.1, 0], text: "Go forward past the island and take a right. Keep to the right of the dining table, passing the beanbag and the low white table. Stop at the cabinet with the two lamps on it.", targets: [[Cabinet_01]]}
  - {start: [2.8, -1.0, 270], text: "Go toward the dining table but turn right before you reach it. Pass between the island and the potted tree, and stop at the armchair with the blue towel on it.", targets: [[Chair_05]]}
  - {start: [3.6, -5.9, 90], text: "go past the bookshelf and the sofa on your right, at the armchair turn left and follow the wall. stop where the hallway begins", targets: [[Chair_02], [[-1.9, 0.6, -0.4, 1.0]]]}
  - {start: [-1.2, 4.0, 90], text: "Turn around and walk out of the corridor, past the coats and the drawers. Follow the counter on your right to its end. Stop at the refrigerator.", targets: [[[-1.9, 0.6, -0.4, 1.0]], [Fridge_01]]}
  - {start: [-0.9, -2.5, 90], text: "Walk between the kitchen counter and the bar stools. Turn right in front of the wall-mounted screen and keep going. Stop by the armchair next to the tall plant and the sofa.", targets: [[Chair_02]]}
