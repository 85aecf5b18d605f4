# Model-labelled stops for 120 commands on which no parser is trained or tuned. The commands are not
# copied here. ALFRED's (Shridhar et al., MIT) go by trial, annotation and step, in its train split.
# RoboCup@Home's go by the seed that benchmarks/robocup.py draws them with.
# Stops are set apart by >, and words that may name one by |. A ? is optional, and a ~ may be passed.
alfred_step:
  trial_T20190908_024658_735745 2 2: toilet
  trial_T20190909_151225_754039 0 6: apple|counter~
  trial_T20190909_014102_630715 2 0: sink
  trial_T20190908_044634_130588 2 2: fridge|refrigerator
  trial_T20190909_094210_428262 2 2: couch|sofa? > lamp
  trial_T20190906_172125_756234 0 0: sofa
  trial_T20190908_155247_137362 2 0: counter~
  trial_T20190908_022633_257511 1 5: dresser
  trial_T20190909_113238_759245 1 2: fridge|refrigerator
  trial_T20190907_232940_130727 1 0: door~ > table
  trial_T20190908_081608_404049 2 5: counter
  trial_T20190909_021901_849254 2 3: table?
  trial_T20190909_090331_330612 1 0: sink~
  trial_T20190908_012806_077408 0 4: cabinets~
  trial_T20190907_203309_880743 1 4: desk
  trial_T20190907_190012_475054 2 5: room? > sofa~ > desk
  trial_T20190908_184105_132211 1 4: tub|bathtub
  trial_T20190908_203022_601787 0 0: counter~
  trial_T20190907_203109_390266 1 0: headboard|bed
  trial_T20190909_033306_082625 1 2: shelf
  trial_T20190909_013722_760066 0 8: microwave
  trial_T20190907_183432_704642 0 2: pot? > sink~
  trial_T20190906_211850_157561 3 0: table
  trial_T20190909_120047_598548 2 2: microwave|door? > sink~
  trial_T20190909_055242_347953 1 2: night stand|nightstand
  trial_T20190907_220845_602950 2 4: wall? > shelf
  trial_T20190909_041309_452416 1 4: bowl? > counter
  trial_T20190911_233558_113756 0 0: cabinet
  trial_T20190908_233258_604851 1 4: table
  trial_T20190908_122757_136508 0 0: night stand|nightstand
  trial_T20190909_025208_030542 0 2: lamp
  trial_T20190912_034023_079806 1 8: kitchen? > microwave
  trial_T20190906_185419_750853 1 0: lamp~ > table
  trial_T20190909_110934_367159 2 2: wall? > tank|toilet
  trial_T20190907_211610_883853 2 0: couch|sofa > cushion?
  trial_T20190907_012608_530399 1 4: stove
  trial_T20190918_163052_804353 2 8: sink
  trial_T20190909_045033_783510 1 2: counter|tub|bathtub
  trial_T20190910_012855_618011 0 0: room? > sink
  trial_T20190907_161138_244883 1 4: sink
alfred_goal:
  trial_T20190908_024638_080857 1: clocks? > table
  trial_T20190909_110956_758459 2: bottle? > toilet
  trial_T20190906_212621_114983 0: plate|sponge? > table
  trial_T20190908_013116_583250 0: roll|paper? > drawer
  trial_T20190906_201712_940852 1: dispenser? > toilet
  trial_T20190908_152816_951240 1: glass|knife? > counter
  trial_T20190907_154851_086393 4: remote? > stand
  trial_T20190908_015429_749031 1: lettuce? > countertop|counter
  trial_T20190907_145909_032296 0: remote? > box? > table
  trial_T20190908_115759_129219 1: laptop? > lamp|laptop
  trial_T20190911_185442_429428 2: cards? > table
  trial_T20190909_001432_079995 1: stove|pan > sink
  trial_T20190909_104526_715846 2: cards? > table
  trial_T20190908_015402_128805 1: glasses? > shelf
  trial_T20190909_111435_540631 2: books? > drawer|desk
  trial_T20190908_055249_478388 0: knife? > apple? > microwave
  trial_T20190909_030439_155103 1: candle? > toilet
  trial_T20190907_034216_225201 1: bowl|spatula? > table
  trial_T20190909_085802_996300 1: objects|paper? > cabinet|sink
  trial_T20190908_003247_118049 0: bottle? > table
  trial_T20190906_165856_673655 2: bowl|spoon? > sink
  trial_T20190907_220713_901028 2: keys? > table
  trial_T20190909_030505_742842 2: slice|tomato? > freezer
  trial_T20190907_181312_349081 1: lettuce? > table
  trial_T20190907_160745_545570 1: skillet|spatula? > sink
  trial_T20190908_234228_573386 2: watch? > lamp|watch
  trial_T20190907_154756_629170 1: remote? > tv|television
  trial_T20190909_045011_463449 1: bottles? > counter
  trial_T20190908_061553_146524 1: slice|tomato? > refrigerator
  trial_T20190907_182203_379754 1: potato? > microwave
  trial_T20190909_022005_295641 2: tub|bathtub|soap > candle? > drawer
  trial_T20190906_191214_646295 1: box|remote? > table
  trial_T20190908_122741_565733 1: phone? > safe
  trial_T20190908_004355_402711 2: soap? > tub|bathtub
  trial_T20190907_040931_725020 1: racket|floor? > night stand|nightstand
  trial_T20190907_225356_202464 0: newspapers? > bin|trash can
  trial_T20190909_074450_340302 1: bathtub|rags > sink
  trial_T20190909_021632_621232 0: slice|bread? > table
  trial_T20190908_122625_912366 1: keys? > couch|sofa
  trial_T20190906_205552_575275 2: plate? > sink
gpsr_generated:
  0: sofa|robin
  1: bedroom > person?
  2: box? > bookshelf
  3: bathroom > person?
  4: milk? > dresser
  5: coffee table > tracy?
  6: dining room|coke
  7: cabinet > start?
  8: microwave > dish? > bar
  9: desk|alex > baby chair
  10: kitchen|melon
  11: sink|tracy > shower
  12: dining room|person > start?
  13: sink > start?
  14: freezer|spaghetti
  15: bedroom|person > start?
  16: bathtub|person > start?
  17: baby chair|alex
  18: cupboard|cabinet|pear > start?
  19: counter|melon > start?
  20: bedroom|toothpaste
  21: kitchen > start?
  22: bag? > dishwasher
  23: bar > start?
  24: dining room|melon
  25: sofa|robin > bathtub
  26: corridor|hallway|bag
  27: shower|morgan > baby chair
  28: drawer|noodles > start?
  29: cabinet|michael
  30: bedroom|tuna fish
  31: peach? > desk
  32: chocolate > start?
  33: sink > jordan?
  34: kitchen|soap
  35: bathtub|alex > living room
  36: cabinet|taylor
  37: chair > tracy?
  38: bathroom|towel
  39: sofa|person > start?
