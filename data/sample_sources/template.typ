// The look of every handout, and the labelled blocks that they are written in.

#import "drawing.typ": *

#let handout(name, subtitle: none, term: "Spring 2027", body) = {
  set document(title: name, author: "EE 210 course staff")
  set text(font: "Libertinus Serif", size: 11.5pt, lang: "en")
  set par(justify: true, leading: 0.7em)
  set page(
    paper: "us-letter",
    margin: (x: 2.8cm, y: 2.7cm),
    header: text(9pt, luma(90))[EE 210 Signals and Systems #h(1fr) #term],
    footer: context align(center, text(9pt, counter(page).display())),
  )
  set table(stroke: 0.4pt + luma(170), inset: 6pt, align: left + horizon)
  show table: set par(justify: false)
  show table.cell.where(y: 0): strong
  show heading: set text(14pt, ink)
  show heading.where(level: 2): set text(12pt)
  show heading: set block(above: 1.4em, below: 0.8em)
  show figure.caption: set text(10pt)
  show figure.where(kind: table): set figure.caption(position: top)
  show title: set text(20pt, ink)
  title(name)
  if subtitle != none { block(below: 1.3em, text(luma(70), subtitle)) }
  body
}

#let lecture(number, name, chapter: none) = handout.with("Lecture " + str(number) + ": " + name, subtitle: chapter)

#let panel(fill, label, body) = block(width: 100%, fill: fill, inset: 9pt, radius: 2pt, breakable: false)[*#label.* #body]
#let definition(term, body) = panel(rgb("#eaf1f8"), [Definition (#term)], body)
#let theorem(name, body) = panel(rgb("#fbf1e6"), [Theorem (#name)], body)
#let example(body) = {
  counter("example").step()
  panel(luma(246), [Example #context counter("example").display()], body)
}

// Assignments and exams: one source gives the paper and, with `solutions=shown`, its solutions.
#let solutions-shown = sys.inputs.at("solutions", default: "hidden") == "shown"

#let paper(name, ..details) = handout.with(if solutions-shown { name + " Solutions" } else { name }, ..details)

#let part(question, working, answer) = (question: question, working: working, answer: answer)

#let problem(statement, marks: none, ..parts) = block(width: 100%, breakable: false, above: 1.6em, {
  counter("problem").step()
  [*Problem #context counter("problem").display().* #if marks != none [(#marks marks)] #statement]
  for (i, part) in parts.pos().enumerate() {
    pad(left: 1em, {
      par[#numbering("(a)", i + 1) #part.question]
      if solutions-shown {
        block(width: 100%, fill: luma(246), inset: 8pt)[_Solution._ #part.working #parbreak() *Answer:* #part.answer]
      }
    })
  }
})
