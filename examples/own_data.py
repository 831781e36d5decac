"""What the margin bounds say about your points, and how loose they are there."""

import boundcheck as bc

g = bc.geometry
points = [[2, 1], [2, -1], [4, 0], [-1, 1], [-1, -1], [-3, 0]]
labels = [1, 1, 1, -1, -1, -1]

print("margin:", g.margin(points, labels).value)
for Delta in (0.5, 1):
    print(f"labelings with margin {Delta}:", g.count_dichotomies(points, Delta).value, "of 64")

# The same as `boundcheck eval margins.entropy_hilbert Delta=1 --data FILE`.
print(bc.sweep("margins.entropy_hilbert", {"Delta": 1}, data=points))
