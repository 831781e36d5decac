"""Which line of a derivation is wrong, and does the lemma survive it?"""

import boundcheck as bc

tuned = bc.chain(
    [
        "D^2/(2*eta) + eta*G^2*T/2 == D*G*sqrt(T)",
        "<= (D^2 + G^2*T)/4",  # the mean of two squares has a 2 here
        "<= D^2 + G^2*T",
    ],
    "D > 0, G > 0, T >= 1, eta == D/(G*sqrt(T))",
)
print(tuned)
print("steps:", [step.status for step in tuned.steps], "conclusion:", tuned.conclusion.status)

pasted = bc.chain(
    r"""\begin{align}
      \Big(1 - \frac{1}{n}\Big)^{k} &\le e^{-k/n} \label{eq:miss} \\
                                    &\le 1 - \frac{k}{n}.
    \end{align}""",
    r"n \ge 2, k \ge 1",
)
print(pasted)
print("failing lines:", [line for line, step in zip(pasted.lines, pasted.steps, strict=True) if not step.survived])
