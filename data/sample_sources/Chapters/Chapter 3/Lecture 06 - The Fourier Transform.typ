#import "/template.typ": *
#show: lecture(6, "The Fourier Transform", chapter: [Chapter 3: Fourier Analysis])

A spoken word or a radar pulse does not repeat, so it has no Fourier series. We can still regard it as a periodic signal whose period has grown without limit. As the period grows, the harmonics crowd together, and the sum over harmonics becomes an integral over all frequencies.

= The transform and its inverse

#definition("Fourier transform")[The Fourier transform of a signal $x(t)$ is the function of frequency that tells how much of each complex exponential the signal contains:
$ X(j omega) = integral_(-oo)^oo x(t) e^(-j omega t) dif t. $]

The function $X(j omega)$ is also called the spectrum of the signal. Its magnitude gives the strength of each frequency, and its phase says how the frequencies line up in time. The transform exists whenever the signal is absolutely integrable or has finite energy. The inverse Fourier transform rebuilds the signal from its spectrum:
$ x(t) = 1 / (2 pi) integral_(-oo)^oo X(j omega) e^(j omega t) dif omega. $
Use the Fourier series for a periodic signal, whose spectrum is a set of separate lines. Use the Fourier transform for an aperiodic signal, whose spectrum is continuous.

#example[For the decaying exponential $x(t) = e^(-a t) u(t)$ with $a > 0$,
$ X(j omega) = integral_0^oo e^(-(a + j omega) t) dif t = 1 / (a + j omega). $
The magnitude $1 \/ sqrt(a^2 + omega^2)$ is largest at zero frequency. A faster decay gives a wider spectrum.]

#example[The rectangular pulse that equals 1 for $|t| < T_1$ has the transform
$ X(j omega) = integral_(-T_1)^(T_1) e^(-j omega t) dif t = (2 sin(omega T_1)) / omega. $
This shape is called a sinc function, where $"sinc"(v) = sin(pi v) \/ (pi v)$. Its peak $2 T_1$ is the area of the pulse, and its first zero is at $omega = pi \/ T_1$.]

#figure(
  [#plot(x: (-3, 3), y: (-0.3, 1.2), axes: ($t$, $x(t)$), xticks: ((-1, $-T_1$), (1, $T_1$)), path((-3, 0), (-1, 0), (-1, 1), (1, 1), (1, 0), (3, 0)))
   #plot(x: (-13, 13), y: (-0.6, 2.4), axes: ($omega$, $X(j omega)$), graph(w => if w == 0 { 2 } else { 2 * calc.sin(w) / w }))],
  caption: [A rectangular pulse and its spectrum, a sinc function.],
)

#figure(
  table(columns: 3, table.header[Name][Signal][Fourier transform],
    [Impulse], $delta(t)$, $1$,
    [Constant], $1$, $2 pi delta(omega)$,
    [Cosine], $cos(omega_0 t)$, $pi delta(omega - omega_0) + pi delta(omega + omega_0)$,
    [One-sided exponential], $e^(-a t) u(t)$, $1 \/ (a + j omega)$,
    [Two-sided exponential], $e^(-a|t|)$, $2a \/ (a^2 + omega^2)$,
    [Gaussian], $e^(-t^2 \/ 2)$, $sqrt(2 pi) e^(-omega^2 \/ 2)$,
  ),
  caption: [Common Fourier transform pairs, with $a > 0$.],
)

= Properties of the Fourier transform

The transform is linear, so most spectra can be found from the table and a few rules.

#theorem("time shift")[Delaying a signal leaves the magnitude of its spectrum unchanged and adds a phase that is linear in frequency. The transform of $x(t - t_0)$ is $e^(-j omega t_0) X(j omega)$.]

#theorem("time scaling")[Compressing a signal in time stretches its spectrum by the same factor. The transform of $x(a t)$ is $X(j omega \/ a) \/ |a|$.]

This is why a recording played too fast sounds high, and why short pulses need a wide bandwidth. No signal can be very narrow in both time and frequency.

Differentiating a signal multiplies its spectrum by $j omega$, which emphasises high frequencies and therefore amplifies noise. Duality says that the roles of time and frequency can be exchanged: since a rectangle in time has a sinc spectrum, a sinc in time has a rectangular spectrum.

#theorem("convolution theorem")[Convolution in the time domain is multiplication in the frequency domain. If $y = x * h$, then $Y(j omega) = X(j omega) H(j omega)$.]

#example[To convolve $e^(-t) u(t)$ with $e^(-2t) u(t)$, multiply their transforms and split the product:
$ Y(j omega) = 1 / ((1 + j omega)(2 + j omega)) = 1 / (1 + j omega) - 1 / (2 + j omega). $
The table gives $y(t) = (e^(-t) - e^(-2t)) u(t)$, as we found by integration in Lecture 3.]

#theorem("Parseval's theorem")[The energy of a signal can be computed in time or in frequency, with the same result:
$ integral_(-oo)^oo |x(t)|^2 dif t = 1 / (2 pi) integral_(-oo)^oo |X(j omega)|^2 dif omega. $]

= Amplitude modulation

#definition("amplitude modulation")[Amplitude modulation (AM) is the multiplication of a message signal by a high-frequency sinusoid, called the carrier. It moves the spectrum of the message up to the carrier frequency: the transform of $x(t) cos(omega_c t)$ is
$ 1/2 X(j(omega - omega_c)) + 1/2 X(j(omega + omega_c)). $]

Radio stations share the air by using different carriers, so that their spectra do not overlap. To demodulate, the receiver multiplies by the carrier again. Since $cos^2(omega_c t) = (1 + cos(2 omega_c t)) \/ 2$, this gives half the message plus a copy near twice the carrier frequency, which a filter removes.

#example[Speech with frequencies up to 5 kHz modulates a carrier at 800 kHz. The transmitted signal occupies 795 kHz to 805 kHz. Its two sidebands together take 10 kHz, which is twice the bandwidth of the message.]

= Common mistakes

- The factor $1 \/ (2 pi)$ belongs to the inverse transform when frequency is in radians per second. To convert from hertz, use $omega = 2 pi f$.
- The transform of a product is not the product of the transforms. It is their convolution, divided by $2 pi$.
