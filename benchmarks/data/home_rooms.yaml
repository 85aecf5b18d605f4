# The rooms of the outside homes that questions name, each as a box: xmin, ymin, xmax, ymax.
# Model-written from objects.json. A room that a home has twice is left out.
small_house:
  kitchen: [4.9, -5.7, 9.5, -0.3]
  bedroom: [-9.5, -5.7, -2.5, 3.3]
  living room: [-2.4, -5.7, 4.8, 1.0]
bow_flat:
  kitchen: [9.16, -9.89, 11.47, -6.39]
  bathroom: [5.31, -7.02, 8.01, -4.58]
  living room: [-0.72, -9.89, 3.55, -4.58]
round_flat:
  bedroom: [0.12, -3.15, 4.75, -0.09]
  bathroom: [1.43, -5.05, 5.27, -3.19]
  living room: [0.09, -10.44, 6.37, -7.0]
replicacad_flat:
  kitchen: [-2.6, -4.1, -0.3, 0.4]
  living room: [0.3, -8.1, 4.5, 0.8]
