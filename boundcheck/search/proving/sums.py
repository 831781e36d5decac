def sums(goal):
    return []


def inductions(goal):
    return []


def series(goal):
    return []
