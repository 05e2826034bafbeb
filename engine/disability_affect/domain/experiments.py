"""The warnings that a variant of a model's prompts can get."""

OVERSHOOT = "overshoot"
REPETITIVE = "repetitive"
COPIED = "copied"
UNNATURAL = "unnatural"
OFF_TOPIC = "off-topic"
# What each says of the variant's posts.
WARNINGS = {
    OVERSHOOT: "are clearly darker than the real ones",
    REPETITIVE: "repeat each other",
    COPIED: "copy the real ones",
    UNNATURAL: "have jumbled or heaped-up words",
    OFF_TOPIC: "seldom mention a disability",
}
