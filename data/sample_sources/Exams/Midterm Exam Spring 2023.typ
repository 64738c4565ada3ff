#import "/template.typ": *
#show: paper("Midterm Exam Spring 2023", term: "Spring 2023", subtitle: [Covers Lectures 1 to 7. Time allowed: 90 minutes. Total: 100 marks.])

Attempt all five problems and show your working. The parts of a problem carry equal marks.

#problem(marks: 16, [This problem concerns periodic signals and signal energy.],
  part[Find the fundamental period of $x[n] = cos(pi n \/ 3) + sin(pi n \/ 5)$.][The terms have periods 6 and 10, whose least common multiple is 30.][$N = 30$],
  part[Find the energy of $x(t) = 6 e^(-2t) u(t)$.][The energy is $integral_0^oo 36 e^(-4t) dif t = 36\/4$.][$E = 9$],
)

#problem(marks: 18, [A system is defined by $y[n] = n x[n-1]$. Justify each decision.],
  part[Is the system linear?][The input $a x_1 + b x_2$ gives $a n x_1 [n-1] + b n x_2 [n-1]$, so superposition holds.][Yes, it is linear.],
  part[Is the system time-invariant?][The input $delta[n]$ gives $delta[n-1]$, but the input $delta[n-1]$ gives $2 delta[n-2]$.][No, it is time-varying.],
  part[Is the system BIBO stable?][The bounded input $x[n] = 1$ gives the unbounded output $y[n] = n$.][No, it is unstable.],
)

#problem(marks: 24, [Compute each convolution.],
  part[The sequences $x = (3, 0, -1)$ and $h = (1, 2, 2)$, both starting at $n = 0$.][Add $(3, 6, 6, 0, 0)$ and $(0, 0, -1, -2, -2)$.][$y = (3, 6, 5, -2, -2)$],
  part[The signal $e^(-3t) u(t)$ with itself.][For $t >= 0$ the integrand $e^(-3 tau) e^(-3(t - tau)) = e^(-3t)$ is constant over $0 < tau < t$.][$y(t) = t e^(-3t) u(t)$],
)

#problem(marks: 20, [A pulse train of period 4 equals 2 for $|t| < 1\/2$ and 0 for the rest of the period.],
  part[Find the Fourier series coefficient $a_0$.][The area in one period is 2, and the period is 4.][$a_0 = 1\/2$],
  part[Find the Fourier series coefficient $a_2$.][With $omega_0 = pi\/2$, the analysis equation gives $a_k = 2 sin(k pi \/ 4) \/ (k pi)$.][$a_2 = 1\/pi$],
)

#problem(marks: 22, [A filter has the impulse response $h(t) = 8 e^(-8t) u(t)$.],
  part[Use the Fourier transform to find its frequency response.][The transform of $e^(-8t) u(t)$ is $1 \/ (8 + j omega)$.][$H(j omega) = 8 \/ (8 + j omega)$],
  part[Find the steady-state output for the input $3 + 2 cos(8t)$.][The gain at zero frequency is 1. At $omega = 8$ the gain is $1 \/ sqrt(2)$ and the phase is $-pi\/4$.][$y(t) = 3 + sqrt(2) cos(8t - pi\/4)$],
)
