"""Why a model stopped. Servers have their own words, and one that is not listed counts as cut off."""

ENDED = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")
AT_THE_LIMIT = ("length", "max_tokens")
WITHHELD = (
    "content_filter",
    "sensitive",
    "safety",
    "recitation",
    "prohibited_content",
    "blocklist",
    "refusal",
)
BROKEN_OFF = ("error", "abort", "insufficient_system_resource", "network_error")
ACCOUNT_SUSPENDED = "PUP_LIMITED_DISABLED"  # Gemini's; it says nothing about the prompt
