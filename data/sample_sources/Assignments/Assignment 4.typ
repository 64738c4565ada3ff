#import "/template.typ": *
#show: paper("Assignment 4", subtitle: [Sampling, Laplace and z-transforms. Covers Lectures 8 to 12. Due on April 30, 2027.])

#problem([The signal $x(t) = cos(400 pi t) + cos(1800 pi t)$ is to be sampled, with time in seconds.],
  part[Find its Nyquist rate.][The two tones are at 200 Hz and 900 Hz, and the Nyquist rate is twice the higher one.][1800 Hz],
  part[The sampling rate is 1000 Hz. At what frequency does the higher tone appear after aliasing?][The tone appears at $|900 - 1000|$ hertz.][100 Hz],
)

#problem([This problem concerns the discrete Fourier transform (DFT).],
  part[Compute the four-point DFT of $x = (2, 1, 0, 1)$.][The sum is $X[k] = 2 + (-j)^k + j^k = 2 + 2 cos(pi k \/ 2)$.][$X = (4, 2, 0, 2)$],
  part[A signal is sampled at 2000 Hz. How many samples give a frequency resolution of 4 Hz?][The bins are $f_s \/ N$ apart, so $N = 2000\/4$.][$N = 500$],
)

#problem([A signal has the Laplace transform $X(s) = (s + 7) \/ ((s + 1)(s + 4))$.],
  part[Use partial fractions to find the signal if the region of convergence is $"Re"(s) > -1$.][The cover-up method gives $X(s) = 2 \/ (s + 1) - 1 \/ (s + 4)$, and both terms are right-sided.][$x(t) = (2 e^(-t) - e^(-4t)) u(t)$],
  part[Find the signal if the region of convergence is $-4 < "Re"(s) < -1$.][The region lies to the left of the pole at $-1$, so that term becomes left-sided.][$x(t) = -2 e^(-t) u(-t) - e^(-4t) u(t)$],
)

#problem([A motor with the transfer function $1 \/ (s (s + 4))$ is driven by an amplifier of gain $K$ in a negative feedback loop with $F(s) = 1$.],
  part[Find the closed-loop transfer function.][Put $G(s) = K \/ (s (s + 4))$ into $G \/ (1 + G)$.][$Q(s) = K \/ (s^2 + 4s + K)$],
  part[Find the gain that makes the loop critically damped.][The two poles coincide when $16 - 4K = 0$.][$K = 4$],
  part[Find the damping ratio when $K = 16$.][The natural frequency is 4, and $2 zeta omega_n = 4$.][$zeta = 0.5$],
)

#problem([A causal digital filter obeys the difference equation $y[n] = 0.25 y[n-2] + x[n]$.],
  part[Use the z-transform to find its transfer function.][The delay property gives $Y(z)(1 - 0.25 z^(-2)) = X(z)$.][$H(z) = 1 \/ (1 - 0.25 z^(-2))$],
  part[Find the poles. Is the filter stable?][The denominator vanishes when $z^2 = 0.25$, and both roots are inside the unit circle.][The poles are $0.5$ and $-0.5$, so the filter is stable.],
  part[Find the impulse response by an inverse z-transform.][The partial fractions are $0.5 \/ (1 - 0.5 z^(-1))$ and $0.5 \/ (1 + 0.5 z^(-1))$.][$h[n] = 0.5 ((0.5)^n + (-0.5)^n) u[n]$],
)
