# What can be asked for in each outside home, model-written from its objects.json.
# Words map to regular expressions for the names of the objects that they fit.
# No object is in both sets: develop on `dev`, and tune nothing on `report`.
small_house:
  file: small_house/small_house.glb
  dev:
    large:
      sofa: Sofa
      fridge: Refrigerator
      nightstand: NightStand
      trash can: Trash
      dining table: KitchenTable
      dumbbells: Dumbbell
      shoe rack: ShoeRack
    absent: [piano, washing machine, bookcase, treadmill, toilet]
  report:
    large:
      bed: Bed_
      TV: TV_
      wardrobe: Wardrobe
      coffee table: CoffeeTable|BalconyTable
      stove: CookingBench
      desk: ReadingDesk
      exercise ball: Ball
      front door: ^Door_
    absent: [bathtub, fireplace, aquarium, bicycle, crib]
bow_flat:
  file: homes/bow_flat/home.glb
  dev:
    large:
      fridge: FridgeFreezer
      piano: Piano
      washing machine: ClothesWasher
      dining table: ^Table_05|^Table_01
      desk lamp: WorkLamp
      bookcase: Bookcase
      bathtub: Bath_
      radiator: HotWaterRadiator
    absent: [treadmill, aquarium, microwave, armchair, crib]
  report:
    large:
      sofa: Sofa
      bed: Bed_|Bed90
      stove: Cooker
      toilet: ToiletUnit
      fireplace: FireplaceBox
      TV: FlatTv
      wardrobe: Wardrobe
      potted plant: Plant|Flowers
      chest of drawers: Chest|BedsideTable
    absent: [bicycle, trash can, floor lamp, guitar, printer]
round_flat:
  file: homes/round_flat/home.glb
  dev:
    large:
      fridge: FridgeFreezer
      piano: Piano
      stove: Cooker
      bed: Bed140
      front door: FrontDoor
      TV: FlatTv
      toilet: ToiletUnit
    absent: [washing machine, fireplace, crib, microwave, bicycle]
  report:
    large:
      sofa: Sofa
      armchair: Armchair
      wardrobe: Wardrobe
      bathtub: Bath_
      bar stool: Stool
      radiator: HotWaterRadiator
      sink: Sink|Washbasin
      potted plant: Plant|SmallPlants
      chest of drawers: Chest
    absent: [treadmill, aquarium, trash can, guitar, computer]
replicacad_flat:
  file: homes/replicacad_flat/home.glb
  dev:
    large:
      sofa: Sofa
      fridge: Fridge
      beanbag: Beanbag
      bookcase: WallCabinet
      trash can: Bin
    portable:
      cup: Cup
      remote control: RemoteControl
      shoes: Shoe_
      handbag: Handbag
      clock: Clock
      plate: Plate
      towel: Towel
      knife block: Knifeblock
    absent: [bed, stove, toilet, laptop, teddy bear, banana]
  report:
    large:
      TV: TvScreen
      potted plant: IndoorPlant
      chest of drawers: ChestOfDrawers|Cabinet
      sink: KitchenCounter
      chair: Chair
      stool: Stool
    portable:
      umbrella: Umbrella
      bowl: Bowl
      book: Book
      basket: Basket
      cushion: Cushion
      chopping board: Choppingboard
      frying pan: Pan
      camera: Camera
      vase: Vase
      table lamp: Lamp
    absent: [washing machine, piano, bathtub, guitar, backpack]
