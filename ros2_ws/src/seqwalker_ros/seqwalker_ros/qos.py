"""The quality-of-service (QoS) profile for each kind of topic."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

SENSOR = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For subscribing: it matches reliable and best-effort publishers alike."""

EVERY_FRAME = QoSProfile(depth=64, reliability=ReliabilityPolicy.BEST_EFFORT)
"""The same for depth and scans that are looked up by their time, even after an idle node's rest."""

FAST_SENSOR = QoSProfile(depth=250, reliability=ReliabilityPolicy.BEST_EFFORT)
"""The same for odometry and TF, of which an idle node's batch must miss nothing."""

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Where only the newest counts: nothing is sent again, and at most one message waits."""

LATEST = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""The last message reaches even a subscriber that discovery finds late."""

RECENT = QoSProfile(depth=64, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""The same, where every message counts."""

REQUESTS = QoSProfile(depth=1000)
"""For a service. The default keeps ten requests, and drops the rest of a burst unanswered."""

LIVE = QoSProfile(depth=16)
"""Reliable, and never replayed: a restarted base must not act on an old command."""
