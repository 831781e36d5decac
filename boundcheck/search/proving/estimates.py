def estimates(goal):
    return []
