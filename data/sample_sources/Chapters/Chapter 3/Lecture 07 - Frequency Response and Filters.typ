#import "/template.typ": *
#show: lecture(7, "Frequency Response and Filters", chapter: [Chapter 3: Fourier Analysis])

The bass and treble controls of an amplifier change the strength of some frequencies and leave others alone. Every LTI system can be understood in this way, and designing a system then means choosing what it does to each frequency.

= Frequency response

#definition("frequency response")[The frequency response $H(j omega)$ of a stable LTI system is the Fourier transform of its impulse response. Its magnitude is the gain of the system at each frequency, and its angle is the phase shift.]

#theorem("sinusoidal steady state")[A sinusoid that enters a stable LTI system with a real impulse response comes out as a sinusoid of the same frequency, changed only in amplitude and phase. The input $A cos(omega_0 t)$ produces
$ y(t) = A |H(j omega_0)| cos(omega_0 t + angle H(j omega_0)). $]

To measure a frequency response, apply one sinusoid after another and record the gain and the phase shift of each. To find it from a differential equation, replace each derivative by a factor $j omega$ and solve for the ratio of output to input.

#example[The system $y'(t) + 2 y(t) = 2 x(t)$ has $H(j omega) = 2 \/ (2 + j omega)$. At $omega = 2$ the gain is $1 \/ sqrt(2)$ and the phase is $-pi\/4$. The input $cos(2t)$ therefore produces the output $cos(2t - pi\/4) \/ sqrt(2)$.]

= Ideal filters

#definition("filter")[A filter is a system designed to pass some frequencies and suppress others. The frequencies that it passes form the passband, those that it suppresses form the stopband, and the boundary between them is the cutoff frequency.]

A low-pass filter keeps the frequencies below its cutoff, so it smooths a signal and removes hiss. A high-pass filter keeps the frequencies above its cutoff, so it removes slow drift and a constant offset. A band-pass filter keeps one range, as a radio tuner does. A band-stop or notch filter removes one range, such as the 50 Hz or 60 Hz hum from the power line.

The ideal low-pass filter has gain 1 for $|omega| < omega_c$ and gain 0 elsewhere. Its impulse response is
$ h(t) = sin(omega_c t) / (pi t). $
The ideal filter cannot be built to run in real time, because this impulse response begins before $t = 0$ and so is not causal. Practical filters allow a transition band, in which the gain falls gradually.

= The first-order low-pass filter

An RC circuit whose output is taken across the capacitor is the simplest practical low-pass filter. Its frequency response is
$ H(j omega) = 1 / (1 + j omega R C), $
and its cutoff frequency is $omega_c = 1 \/ (R C)$. Taking the output across the resistor gives a high-pass filter with the same cutoff. A lower cutoff removes more noise, but it also means a longer time constant and a slower response.

#example[With $R = 1$ kΩ and $C = 1$ µF, the cutoff is 1000 radians per second, or about 159 Hz. At ten times that frequency the gain is $1 \/ sqrt(101)$, or about one tenth.]

= Decibels and Bode plots

#definition("decibel")[The gain of a system in decibels (dB) is $20 log_10 |H(j omega)|$. A gain of 1 is 0 dB, a gain of 10 is 20 dB, and a gain of 2 is about 6 dB.]

At the cutoff of the RC filter the gain is $1 \/ sqrt(2)$, or about $-3$ dB. This is called the half-power point, because power is proportional to the square of amplitude. Decibels are convenient because the gains of systems in cascade multiply, so that their values in decibels add.

#definition("Bode plot")[A Bode plot is a pair of graphs that show the gain in decibels and the phase of a system against frequency on a logarithmic axis.]

To sketch the Bode plot of a first-order low-pass filter, draw two straight lines that meet at the cutoff, also called the corner frequency. Below the corner the gain is flat at 0 dB. Above it the gain falls by 20 dB per decade, where a decade is a factor of ten in frequency. The phase goes from 0 to $-90$ degrees and passes $-45$ degrees at the corner.

#figure(
  plot(x: (0, 4), y: (0, 45), size: (9cm, 3.2cm), axes: ($omega$, [Gain in dB]), xticks: ((1, $0.1 omega_c$), (2, $omega_c$), (3, $10 omega_c$), (4, $100 omega_c$)), yticks: ((0, $-40$), (20, $-20$), (40, $0$)), path((0, 40), (2, 40), (4, 0), colour: accent, dash: "dashed"), graph(v => 40 - 10 * calc.log(1 + calc.pow(10, 2 * (v - 2))))),
  caption: [The gain of a first-order low-pass filter and its straight-line approximation (dashed).],
)

= Sharper filters

#definition("Butterworth filter")[The Butterworth filter of order $N$ is the low-pass filter whose passband is as flat as possible for that order. Its gain is $1 \/ sqrt(1 + (omega \/ omega_c)^(2N))$, which rolls off at $20 N$ dB per decade.]

A higher order gives a sharper transition, at the price of more components and more ringing in the step response.

#example[Suppose that we need at least 40 dB of attenuation at four times the cutoff. Then $1 + 4^(2N) >= 10^4$, which gives $N >= 3.32$. The order must be a whole number, so we choose $N = 4$.]

= Phase and group delay

#definition("group delay")[The group delay of a system is the negative of the derivative of its phase with respect to frequency. It is the time by which a narrow band of frequencies is delayed.]

A system with linear phase delays every frequency by the same time. If its gain is also constant over the band of the signal, the waveform keeps its shape, and we speak of distortionless transmission. When the phase is not linear, different frequencies arrive at different times and pulses are smeared, even if the gain is perfectly flat.

= Common mistakes

- Use $20 log_10$ for a ratio of amplitudes and $10 log_10$ for a ratio of powers.
- A real filter does not remove everything beyond its cutoff. It only attenuates it.
