# The paper's tables. A condition is a change to the config, and a table names its rows' conditions.

conditions:
  hybrid: {agent: hybrid}
  waypoints: {}
  unverified: {set: {verification.landmarks: false}}
  # The paper's mechanisms need a policy that reads sentences.
  shipped: {set: &plain {policy.reads: sentences, perception.labels: simulator}}
  predicted: {set: {policy.reads: sentences, perception.labels: predicted}}
  grounded: {agent: grounded}
  expert: {agent: expert}
  forward: {agent: forward}
  random: {agent: random}
  still: {agent: still}

  # The paper's agent at the shipped network's size: its own learns 25 times slower on a CPU.
  # It learns as many frames as the waypoint policy did.
  paper:
    config: paper
    keep: [scene, robot, evaluation, map.labels, perception.language_model, policy.channels,
           policy.kernel, policy.downsample, policy.attention_blocks, policy.width]
    train: true
    set:
      <<: *plain
      training.language_model: frozen
      training.rounds: 8
      training.teacher_rounds: 2
      training.episodes_per_round: 175
      training.learn_frames: 65000
      training.learning_rate: 0.0015
      training.batch_frames: 200

  # No selection, and trained so: the stand-in for MAP-CMA.
  whole:
    train: true
    set: &whole
      <<: *plain
      perception.selector: whole
      training.whole_share: 1
      training.start_from: shipped
      training.label_noise: 0
      training.pose_noise: 0
      training.other_cameras: 0
      training.rounds: 4
      training.teacher_rounds: 1
      training.expert_decay: 0.6
      training.learning_rate: 0.001
  whole-0.5b: {train: true, set: {<<: *whole, training.start_from: null, perception.language_model: Qwen/Qwen1.5-0.5B}}
  whole-7b: {train: true, set: {<<: *whole, training.start_from: null, perception.language_model: Qwen/Qwen1.5-7B}}
  whole-14b: {train: true, set: {<<: *whole, training.start_from: null, perception.language_model: Qwen/Qwen1.5-14B}}
  ordered-0.5b: {train: true, set: {<<: *plain, perception.language_model: Qwen/Qwen1.5-0.5B}}

  siglip-entropy: {set: {<<: *plain, perception.selector: entropy}}
  siglip-maximum: {set: {<<: *plain, perception.selector: maximum}}

  # From here on, the image-text model is the paper's, on whose scale its thresholds are.
  ordered:
    set: &clip
      <<: *plain
      perception.image_text_model: open_clip:ViT-B-32-quickgelu/openai
      verification.scale: 1
  blind: {set: {<<: *clip, perception.image_weight: 0}}
  maximum: {set: {<<: *clip, perception.selector: maximum}}
  entropy: {set: &entropy {<<: *clip, perception.selector: entropy}}
  entropy-0.85: {set: {<<: *entropy, perception.entropy_threshold_bits: 0.85}}
  entropy-0.75: {set: {<<: *entropy, perception.entropy_threshold_bits: 0.75}}
  entropy-0.55: {set: {<<: *entropy, perception.entropy_threshold_bits: 0.55}}
  entropy-0.45: {set: {<<: *entropy, perception.entropy_threshold_bits: 0.45}}

  uncut: {set: {<<: *entropy, perception.phrase_style: none}}
  entropy-comma: {set: {<<: *entropy, perception.phrase_style: comma}}
  entropy-conjunction: {set: {<<: *entropy, perception.phrase_style: conjunction}}
  ordered-comma: {set: {<<: *clip, perception.phrase_style: comma}}
  ordered-conjunction: {set: {<<: *clip, perception.phrase_style: conjunction}}

  order-term: {set: {<<: *clip, verification.order_term: true}}
  similarity-term: {set: {<<: *clip, verification.similarity_term: true}}
  both-terms: {set: &both {<<: *clip, verification.order_term: true, verification.similarity_term: true}}
  fixed-0.30: {set: {<<: *both, verification.adaptive: false}}
  fixed-0.25: {set: {<<: *both, verification.adaptive: false, verification.initial: 0.25}}
  fixed-0.20: {set: {<<: *both, verification.adaptive: false, verification.initial: 0.20}}
  fixed-0.15: {set: {<<: *both, verification.adaptive: false, verification.initial: 0.15}}

tables:
  agents:
    title: Agents (the paper's Table 1)
    measure: driving
    rows:
      hybrid: hybrid
      learned: waypoints
      learned, not verified: unverified
      sentences, simulator labels: shipped
      sentences, predicted labels: predicted
      grounded, predicted labels: grounded
      the paper's, simulator labels: paper
      expert: expert
      forward: forward
      random: random
      standing still: still
  selection:
    title: Phrase selection on and off (Tables 3 and 4)
    measure: driving
    rows:
      ordered: ordered
      entropy gate: entropy
      off, and trained so: whole
  verification:
    title: Verification (Table 6)
    measure: driving
    rows:
      none: ordered
      Term I: order-term
      Term II: similarity-term
      both: both-terms
  selectors:
    title: Selectors (Table 4)
    measure: routes
    rows:
      ordered: ordered
      ordered, no image: blind
      maximum: maximum
      entropy gate: entropy
  entropy:
    title: The entropy threshold (Table 4)
    measure: routes
    rows:
      no gate: maximum
      0.85 bits: entropy-0.85
      0.75 bits: entropy-0.75
      0.65 bits: entropy
      0.55 bits: entropy-0.55
      0.45 bits: entropy-0.45
  cuts:
    title: Ways to cut phrases (Table 5)
    measure: routes
    rows:
      I, none: uncut
      II, commas, entropy gate: entropy-comma
      III, conjunctions, entropy gate: entropy-conjunction
      IV, periods, entropy gate: entropy
      II, commas, ordered: ordered-comma
      III, conjunctions, ordered: ordered-conjunction
      IV, periods, ordered: ordered
  thresholds:
    title: False alarms (Algorithm 1)
    measure: routes
    plot: turn_backs
    rows:
      Term I: order-term
      Term II, adaptive: similarity-term
      both, adaptive: both-terms
      both, fixed at 0.30: fixed-0.30
      both, fixed at 0.25: fixed-0.25
      both, fixed at 0.20: fixed-0.20
      both, fixed at 0.15: fixed-0.15
  siglip:
    title: Selectors with SigLIP 2
    measure: routes
    run: false
    rows:
      ordered: shipped
      maximum: siglip-maximum
      entropy gate: siglip-entropy
  encoder:
    title: The encoder's size (Table 3)
    measure: driving
    run: false
    rows:
      0.5B with selection: ordered-0.5b
      0.5B without: whole-0.5b
      7B without: whole-7b
      14B without: whole-14b
