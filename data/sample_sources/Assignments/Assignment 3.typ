#import "/template.typ": *
#show: paper("Assignment 3", subtitle: [Fourier analysis and filters. Covers Lectures 5 to 7. Due on March 5, 2027.])

#problem([Consider the periodic signal $x(t) = 1 + 6 cos(2 pi t) + 4 sin(6 pi t)$.],
  part[Find its Fourier series coefficient $a_3$.][The fundamental frequency is $2 pi$, so the sine is the third harmonic. Euler's formula gives $a_3 = 4 \/ (2j)$.][$a_3 = -2j$],
  part[Use Parseval's theorem to find its average power.][The coefficients have magnitudes 1, 3, 3, 2 and 2, so the power is $1 + 9 + 9 + 4 + 4$.][$P = 27$],
)

#problem([The sawtooth wave in the figure has period 1 and equals $t$ for $0 <= t < 1$.
  #figure(plot(x: (-1.2, 2.3), y: (0, 1.2), size: (8cm, 1.8cm), axes: ($t$, $x(t)$), xticks: (-1, 1, 2), yticks: (1,), path((-1, 0), (0, 1), (0, 0), (1, 1), (1, 0), (2, 1), (2, 0))), caption: [Three periods of the sawtooth wave.])],
  part[Find the DC component of its Fourier series.][The average over one period is $integral_0^1 t dif t$.][$a_0 = 1\/2$],
  part[Find the Fourier series coefficients $a_k$ for $k != 0$.][Integrate $t e^(-j 2 pi k t)$ by parts from 0 to 1. The remaining integral vanishes, and the boundary term is $1 \/ (-j 2 pi k)$.][$a_k = j \/ (2 pi k)$],
)

#problem([Find the Fourier transform of each signal from the table and the properties.],
  part[The delayed exponential $x(t) = e^(-3(t - 2)) u(t - 2)$.][The transform of $e^(-3t) u(t)$ is $1 \/ (3 + j omega)$, and the time shift multiplies it by $e^(-2j omega)$.][$X(j omega) = e^(-2j omega) \/ (3 + j omega)$],
  part[The amplitude-modulated pulse $x(t) = e^(-|t|) cos(10t)$.][The transform of $e^(-|t|)$ is $2 \/ (1 + omega^2)$. Modulation puts half of it at each of $omega = plus.minus 10$.][$X(j omega) = 1 \/ (1 + (omega - 10)^2) + 1 \/ (1 + (omega + 10)^2)$],
)

#problem([A low-pass filter obeys $y'(t) + 3 y(t) = 6 x(t)$.],
  part[Find its frequency response.][Replacing the derivative by $j omega$ gives $(j omega + 3) Y = 6 X$.][$H(j omega) = 6 \/ (3 + j omega)$],
  part[Find the amplitude of the steady-state output for the input $5 cos(4t)$.][The gain at $omega = 4$ is $6 \/ sqrt(9 + 16) = 6\/5$, and the input has amplitude 5.][6],
  part[Sketch the Bode plot of the gain. What is the corner frequency?][The gain is flat at about 6 dB until the real and imaginary parts of the denominator are equal, and then falls by 20 dB per decade.][3 rad/s],
)

#problem([A Butterworth filter has a cutoff frequency of 1 kHz.],
  part[Find the lowest order that gives at least 50 dB of attenuation at 5 kHz.][We need $1 + 5^(2N) >= 10^5$, which gives $N >= 3.58$.][$N = 4$],
  part[How fast does the gain of that filter roll off, in decibels per decade?][Each order contributes 20 dB per decade.][80 dB per decade],
)
