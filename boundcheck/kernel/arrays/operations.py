"""The operations on vectors and matrices, as the theorems write them."""

from ...terms import function

det, trace, rank, eigmin, eigmax, schatten = map(function, ("det", "trace", "rank", "eigmin", "eigmax", "schatten"))
transpose, inv, expm, logm, sqrtm = map(function, ("transpose", "inv", "expm", "logm", "sqrtm"))
inner, outer, norm, coordinate = map(function, ("inner", "outer", "norm", "coordinate"))
exp, log, sqrt = map(function, ("exp", "log", "sqrt"))
