#import "/template.typ": *
#show: paper("Final Exam Fall 2024", term: "Fall 2024", subtitle: [Covers Lectures 1 to 12. Time allowed: 3 hours. Total: 100 marks.])

Attempt all seven problems and show your working. The parts of a problem carry equal marks.

#problem(marks: 12, [Two LTI systems with impulse responses $h_1 = (1, 3)$ and $h_2 = (2, -1, 1)$, both starting at $n = 0$, are connected in cascade.],
  part[Use convolution to find the impulse response of the cascade.][Add $(2, -1, 1, 0)$ and $(0, 6, -3, 3)$.][$h = (2, 5, -2, 3)$],
  part[Find the final value of the step response of the cascade.][The step response is the running sum of the impulse response, so it settles at $2 + 5 - 2 + 3$.][8],
)

#problem(marks: 14, [The Fourier transform of a signal equals 3 for $|omega| < 2 pi$ and is zero elsewhere.],
  part[Find the signal by an inverse Fourier transform.][Integrate $3 e^(j omega t) \/ (2 pi)$ from $-2 pi$ to $2 pi$.][$x(t) = 3 sin(2 pi t) \/ (pi t)$],
  part[Use Parseval's theorem to find its energy.][The area under the squared spectrum is $9 dot 4 pi$, which we divide by $2 pi$.][$E = 18$],
)

#problem(marks: 14, [This problem concerns sampling and aliasing.],
  part[A signal $x(t)$ is band-limited to 3 kHz. Find the Nyquist rate of $x(t)^2$.][Squaring convolves the spectrum with itself, which doubles the highest frequency to 6 kHz.][12 kHz],
  part[A 13 kHz tone is sampled at 8 kHz with no anti-aliasing filter. At what frequency does it appear?][The nearest multiple of the sampling rate is 16 kHz, and $|13 - 16| = 3$.][3 kHz],
)

#problem(marks: 12, [This problem concerns the discrete Fourier transform (DFT).],
  part[A 256-point DFT is taken of a signal sampled at 1024 Hz. Which frequency does bin 30 represent?][The bins are $1024\/256 = 4$ hertz apart.][120 Hz],
  part[Find the three-point circular convolution of $(1, 0, 2)$ and $(3, 1, 1)$.][The linear convolution is $(3, 1, 7, 2, 2)$, and its last two samples wrap around.][$(5, 3, 7)$],
)

#problem(marks: 16, [A system obeys $y'(t) + 3 y(t) = 12 u(t)$ with the initial condition $y(0^-) = 1$.],
  part[Find the unilateral Laplace transform of the output.][Transforming gives $s Y(s) - 1 + 3 Y(s) = 12\/s$.][$Y(s) = (s + 12) \/ (s (s + 3))$],
  part[Use partial fractions to find the output for $t >= 0$.][The expansion is $4\/s - 3 \/ (s + 3)$.][$y(t) = 4 - 3 e^(-3t)$],
)

#problem(marks: 16, [The forward path of a negative feedback loop is $G(s) = K \/ ((s - 1)(s + 5))$, and the return path is $F(s) = 1$.],
  part[For which gains $K$ is the closed loop stable?][The poles are the roots of $s^2 + 4s + K - 5$. Both lie in the left half-plane exactly when all the coefficients are positive.][$K > 5$],
  part[Find the closed-loop poles for $K = 18$.][The roots of $s^2 + 4s + 13$ follow from $(s + 2)^2 = -9$.][$s = -2 plus.minus 3j$],
)

#problem(marks: 16, [A causal system obeys the difference equation $y[n] = 0.75 y[n-1] + x[n] - x[n-1]$.],
  part[Use the z-transform to find its transfer function.][The delay property gives $Y(z)(1 - 0.75 z^(-1)) = X(z)(1 - z^(-1))$.][$H(z) = (1 - z^(-1)) \/ (1 - 0.75 z^(-1))$],
  part[Find its step response.][The transform of the step is $1 \/ (1 - z^(-1))$, which cancels the zero and leaves $1 \/ (1 - 0.75 z^(-1))$.][$s[n] = (0.75)^n u[n]$],
)
