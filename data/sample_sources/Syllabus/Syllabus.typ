#import "/template.typ": *
#show: handout.with("Signals and Systems: Syllabus", subtitle: [EE 210, Department of Electrical Engineering, Spring 2027])

= About the course

This course teaches you to describe signals in time and in frequency, and to predict what a linear time-invariant system will do to them. These ideas are the basis of later courses on communications, control and digital signal processing. The course carries 4 credits.

The prerequisites are one year of calculus and a working knowledge of complex numbers. No programming experience is required.

Lectures take place on Tuesdays from 10:00 to 11:50 in Room 120 of the Engineering Building. The first lecture is on January 19, 2027. There is no class on March 16, which falls in spring break.

= Staff and office hours

The instructor is Dr. Miriam Okafor, and her email address is m.okafor\@example.edu. Her office hours are on Wednesdays from 14:00 to 16:00 in Room 314 of the Engineering Building.

The teaching assistants are Daniel Reyes (d.reyes\@example.edu) and Priya Nair (p.nair\@example.edu). Daniel holds office hours on Mondays from 13:00 to 15:00, and Priya holds office hours on Thursdays from 10:00 to 12:00, both in Room 208. We answer email within two working days.

= Textbook

You do not need to buy a textbook, because the lecture notes contain everything that is examined. The recommended book for further reading is _Signals and Systems_, second edition, by Oppenheim, Willsky and Nawab. Two copies are on reserve in the library.

= Grading

The assignments are worth 30% of the course grade, the midterm exam is worth 30%, and the final exam is worth 40%. The four assignments count equally, and none is dropped. There is no extra credit.

A total of at least 90% earns an A, 80% earns a B, 70% earns a C and 60% earns a D, which is the lowest passing grade. Grades are not curved.

#pagebreak()
= Course outline

#table(
  columns: (auto, auto, auto, 1fr),
  table.header[Lecture][Chapter][Date][Topics],
  [1], [1], [January 19], [Signals, periodicity, energy and power, unit step, unit impulse],
  [2], [1], [January 26], [System properties: linearity, time invariance, causality, stability],
  [3], [2], [February 2], [Impulse response, convolution sum, convolution integral],
  [4], [2], [February 9], [LTI systems, step response, differential equations, difference equations],
  [5], [3], [February 16], [Fourier series, harmonics, Gibbs phenomenon],
  [6], [3], [February 23], [Fourier transform, convolution theorem, Parseval's theorem],
  [7], [3], [March 2], [Frequency response, filters, Bode plots, group delay],
  [8], [4], [March 23], [Sampling, Nyquist rate, aliasing, reconstruction, quantization],
  [9], [4], [March 30], [Discrete-time Fourier transform (DTFT), discrete Fourier transform (DFT), fast Fourier transform (FFT)],
  [10], [5], [April 6], [Laplace transform, region of convergence, partial fractions],
  [11], [5], [April 13], [Transfer functions, poles and stability, second-order systems, feedback],
  [12], [6], [April 20], [z-transform, inverse z-transform, digital filters],
)

= Assignments and due dates

Submit each assignment as one PDF file on the course website by 17:00 on its due date. Handwritten work is welcome if the scan is legible.

- Assignment 1 covers Lectures 1 and 2 and is due on Friday, February 5, 2027.
- Assignment 2 covers Lectures 3 and 4 and is due on Friday, February 19, 2027.
- Assignment 3 covers Lectures 5 to 7 and is due on Friday, March 5, 2027.
- Assignment 4 covers Lectures 8 to 12 and is due on Friday, April 30, 2027.

= Exams

The midterm exam is on Tuesday, March 9, 2027, from 10:00 to 11:30 in Room 120, and it covers Lectures 1 to 7. The final exam is on Thursday, May 6, 2027, from 09:00 to 12:00 in the Main Hall, and it covers all twelve lectures. A review class for the final exam takes place on April 27 at the usual time.

#pagebreak()
= Policies

== Late work

Late assignments lose 10% of the available marks for each day or part of a day after the deadline. Work that is more than three days late is not accepted. If illness or an emergency prevents you from meeting a deadline, email the instructor before the due date to ask for an extension.

== Regrades

If you believe that your work was marked incorrectly, send a written regrade request to the instructor within seven days of receiving the mark. Say which problem is affected and why. The whole problem is marked again, so the mark can go down as well as up.

== Collaboration and academic integrity

You may discuss assignments with other students, but you must write your solutions alone and name everyone you worked with. You may use AI tools to have concepts explained, but you may not submit solutions that they produce. Copied work receives a mark of zero and is reported to the academic integrity office.

== Calculators and notes in exams

You may use a non-programmable scientific calculator in both exams. Graphing calculators, phones and laptops are not allowed. The exams are closed book, but you may bring one handwritten, double-sided sheet of notes. Tables of transforms are provided.

== Missed exams

A make-up exam is offered only for documented illness, a family emergency or a religious observance. Tell the instructor before the exam if you can, and otherwise within 48 hours after it.

== Attendance

Attendance at lectures is encouraged, but it is not recorded and does not affect your grade. A recording of each lecture is posted on the course website by the next day.

== Accommodations

Students with a disability can arrange accommodations, such as extra time in exams, through the Accessibility Office at access\@example.edu. Please give the office's letter to the instructor at least two weeks before the first exam for which you need it.
