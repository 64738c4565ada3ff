// Plots and block diagrams, drawn with Typst's own shapes.

#let ink = rgb("#1f4e79")
#let accent = rgb("#c2571a")

#let centred(x, y, body) = place(
  dx: x - 1.5cm, dy: y - 0.5cm,
  box(width: 3cm, height: 1cm, align(center + horizon, text(9pt, body))),
)

// A mark is a function of `at`, which maps plot coordinates to the page, and of the x range.
#let path(..points, colour: ink, dash: none) = (at, span) => {
  let (first, ..rest) = points.pos().map(point => at(..point))
  let stroke = (paint: colour, thickness: 1.1pt, dash: dash, join: "round")
  place(curve(stroke: stroke, curve.move(first), ..rest.map(point => curve.line(point))))
}

#let graph(f, ..style) = (at, span) => {
  let xs = range(241).map(i => span.first() + (span.last() - span.first()) * i / 240)
  path(..xs.map(x => (x, f(x))), ..style)(at, span)
}

#let stems(values, from: 0) = (at, span) => for (i, value) in values.enumerate() {
  let (x, y) = at(from + i, value)
  path((from + i, 0), (from + i, value))(at, span)
  place(dx: x - 2pt, dy: y - 2pt, circle(radius: 2pt, fill: ink))
}

#let note(x, y, body) = (at, span) => centred(..at(x, y), body)
#let pole(x, y) = note(x, y, text(14pt, accent, sym.times))
#let ring(radius, ..style) = path(
  ..range(73).map(i => (radius * calc.cos(i * 5deg), radius * calc.sin(i * 5deg))), ..style,
)

// A tick is a number, or a pair of a position and its label.
#let plot(x: (0, 1), y: (0, 1), size: (6.2cm, 2.8cm), axes: ($t$, none), xticks: (), yticks: (), ..marks) = {
  let (width, height) = size
  let at(u, v) = (width * (u - x.first()) / (x.last() - x.first()), height * (y.last() - v) / (y.last() - y.first()))
  let labelled(ticks) = ticks.map(tick => if type(tick) == array { tick } else { (tick, [#tick]) })
  let (x0, y0) = at(0, 0)
  box(inset: (x: 14pt, top: 16pt, bottom: 10pt), box(width: width, height: height, {
    set align(top + left)
    set line(stroke: 0.5pt + luma(90))
    place(line(start: (0pt, y0), end: (width, y0)))
    place(line(start: (x0, 0pt), end: (x0, height)))
    centred(width + 9pt, y0, axes.first())
    centred(x0, -9pt, axes.last())
    for (u, label) in labelled(xticks) {
      place(line(start: at(u, 0), angle: 90deg, length: 2.5pt))
      centred(at(u, 0).first(), y0 + 9pt, label)
    }
    for (v, label) in labelled(yticks) {
      place(line(start: at(0, v), angle: 180deg, length: 2.5pt))
      centred(x0 - 11pt, at(0, v).last(), label)
    }
    for mark in marks.pos() { mark(at, x) }
  }))
}

#let chain(input, ..stages, output) = {
  let arrow = text(16pt, sym.arrow.r.long)
  let boxes = stages.pos().map(stage => rect(inset: 9pt, stroke: ink, text(10pt, stage)))
  let cells = (input, ..boxes, output).intersperse(arrow)
  grid(columns: cells.len(), align: horizon, column-gutter: 3pt, ..cells)
}
