"""What the front ends show: selections of posts, and figures about them."""
