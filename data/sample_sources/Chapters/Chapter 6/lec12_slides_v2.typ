// A deck as lecturers make them: fragments, abbreviations, a slide built up over two pages, and one with only a plot.
#import "/drawing.typ": *
#set document(author: "EE 210 course staff")
#set text(font: "Libertinus Serif", size: 20pt, lang: "en")
#set list(spacing: 1em)
#set table(stroke: 0.5pt + luma(170), inset: 9pt)
#set page(paper: "presentation-4-3", margin: 1.8cm, footer: context text(11pt, luma(90))[
  M. Okafor #h(1fr) EE 210, Spring 2027 #h(1fr) #counter(page).display("1 / 1", both: true)
])
#show heading: set text(28pt, ink)
#show heading: set block(below: 1.1em)
#let slide(name, body) = { pagebreak(); heading(name); body }

#align(center + horizon)[#text(38pt, ink)[*Designing Digital Filters*] \ Lecture 12, second hour]

#slide[Today][
  - Specs
  - Window method
  - Bilinear transform
  - Implementation
]

#slide[Specs][
  - Passband: $1 - delta_p <= |H| <= 1 + delta_p$ for $Omega <= Omega_p$
  - Stopband: $|H| <= delta_s$ for $Omega >= Omega_s$
  - In between: don't care
  - Tighter specs $=>$ more taps
]

#let recipe = ([Start from ideal $h_d [n]$], [Keep $M + 1$ samples, taper by $w[n]$], [Shift by $M \/ 2$ $->$ causal])
#slide[Window method][#enum(..recipe.slice(0, 2))]
#slide[Window method][
  #enum(..recipe)
  $ h[n] = h_d [n - M \/ 2] w[n] $
  Symmetric taps $=>$ delay $M \/ 2$ at all freqs
]

#slide[Which one?][
  #table(columns: 3, table.header[*Window*][*Stopband atten.*][*Transition*],
    [Rectangular], [21 dB], $1.8 pi \/ M$,
    [Hann], [44 dB], $6.2 pi \/ M$,
    [Hamming], [53 dB], $6.6 pi \/ M$,
    [Blackman], [74 dB], $11 pi \/ M$,
  )
  - Larger $M$: narrower transition, *same* ripple
  - Kaiser: knob $beta$ trades one for the other
]

#slide[Bilinear transform][
  Analog prototype $->$ digital IIR. Substitute
  $ s = 2 / T (1 - z^(-1)) / (1 + z^(-1)) $
  - Stable stays stable
  - Whole $j omega$ axis $->$ once round the circle
]

#slide[The catch][
  *Warping*: freq. axis gets squeezed
  $ Omega = 2 arctan(omega T \/ 2) $
  - Fine at low freq., bad near $pi$
  - Fix: *prewarp* band edges first, $omega = (2 \/ T) tan(Omega \/ 2)$
]

#slide[The catch (cont.)][
  #align(center, plot(x: (0, 12), y: (0, 3.4), size: (17cm, 9cm), axes: ($omega T$, $Omega$), yticks: ((calc.pi, $pi$),),
    graph(w => 2 * calc.atan(w / 2).rad()), path((0, 0), (3.3, 3.3), colour: accent, dash: "dashed")))
]

#slide[Implementation][
  - Coeffs get rounded $->$ poles move
    - worse at high order
  - So: cascade of *biquads* (2nd-order sections)
  - Fixed point: *limit cycles*
    - input off, output keeps oscillating
    - cause: rounding inside the loop
]

#slide[Questions?][Next week: review class. Bring problems!]
