#import "/template.typ": *
#show: lecture(8, "Sampling", chapter: [Chapter 4: Sampling and Discrete Spectra])

A computer cannot store a continuous signal, only a list of numbers. It seems that whatever happens between those numbers must be lost. Remarkably, if the signal does not change too quickly, nothing is lost at all.

= Sampling and its spectrum

#definition("sampling")[Sampling turns a continuous-time signal into a sequence by reading its value at regular intervals, $x[n] = x(n T)$. The interval $T$ is the sampling period. The sampling rate is $f_s = 1\/T$ in hertz, or $omega_s = 2 pi \/ T$ in radians per second.]

To see what sampling does in frequency, we model it as multiplication by an impulse train, which has one unit impulse every $T$ seconds. The Fourier series of the impulse train has every coefficient equal to $1\/T$, and each of its harmonics shifts the spectrum of the signal by a multiple of $omega_s$. The sampled signal therefore has the spectrum
$ X_p (j omega) = 1 / T sum_(k=-oo)^oo X(j(omega - k omega_s)). $
In words, sampling in time makes the spectrum repeat, with one copy at every multiple of the sampling rate.

#let copies(gap) = plot(x: (-4.2, 4.2), y: (0, 1.2), size: (6.2cm, 2cm), axes: ($omega$, none), xticks: ((-gap, $-omega_s$), 0, (gap, $omega_s$)), ..(-1, 0, 1).map(k => path((k * gap - 1, 0), (k * gap, 1), (k * gap + 1, 0), colour: if k == 0 { ink } else { accent })))
#figure([#copies(3) #copies(1.4)], caption: [Fast sampling keeps the copies of the spectrum apart (left). Slow sampling makes them overlap (right).])

= The sampling theorem

#definition("band-limited signal")[A signal is band-limited if its spectrum is zero above some highest frequency $f_M$.]

#theorem("sampling theorem")[A band-limited signal can be recovered exactly from its samples if the sampling rate is greater than twice its highest frequency, that is, if $f_s > 2 f_M$.]

The reason is visible in Figure 1. When the copies do not overlap, a low-pass filter can keep the central copy and discard the others. The result is also known as the Nyquist–Shannon theorem.

#definition("Nyquist rate")[The Nyquist rate of a signal is twice its highest frequency, and it is the rate that sampling must exceed. The Nyquist frequency of a sampler is half its sampling rate, and it is the limit of the frequencies that the sampler can represent.]

#example[The signal $cos(200 pi t) + sin(600 pi t)$ contains the frequencies 100 Hz and 300 Hz, so its Nyquist rate is 600 Hz. Human hearing reaches about 20 kHz, so audio must be sampled faster than 40 kHz. Compact discs use 44.1 kHz, which leaves room for the transition band of a practical filter.]

= Aliasing

#definition("aliasing")[Aliasing is the error that occurs when a signal is sampled too slowly, so that a high frequency takes on the identity of a lower one. The copies of the spectrum overlap, and the original signal can no longer be recovered.]

A sinusoid of frequency $f$ appears at the frequency $|f - k f_s|$, where $k$ is the integer that brings the result between 0 and $f_s \/ 2$. The wheels of a wagon in a film seem to turn backwards for this reason: the camera takes too few frames per second to follow the spokes.

#example[A 7 Hz cosine is sampled at 10 Hz. Its samples are $cos(1.4 pi n) = cos(0.6 pi n)$, which are exactly the samples of a 3 Hz cosine. The tone appears at $|7 - 10| = 3$ Hz.]

#figure(
  plot(x: (0, 10.2), y: (-1.1, 1.1), size: (11cm, 2.4cm), graph(n => calc.cos(1.4 * calc.pi * n), colour: luma(150)), graph(n => calc.cos(0.6 * calc.pi * n), colour: accent, dash: "dashed"), stems(range(11).map(n => calc.cos(0.6 * calc.pi * n)))),
  caption: [A 7 Hz cosine (solid) and a 3 Hz cosine (dashed) pass through the same samples.],
)

#definition("anti-aliasing filter")[An anti-aliasing filter is an analog low-pass filter placed before the sampler to remove frequencies above half the sampling rate.]

The filter must come first. After sampling, an alias looks exactly like a genuine low frequency, and no digital processing can tell the two apart.

= Reconstruction

Reconstruction, or interpolation, turns the samples back into a continuous signal. Ideal reconstruction uses a low-pass filter with gain $T$ and cutoff $omega_s \/ 2$. In the time domain this places a sinc function on each sample and adds them up:
$ x(t) = sum_(n=-oo)^oo x[n] "sinc"((t - n T) / T). $
Each sinc equals 1 at its own sample and 0 at all the others, so the sum passes through every sample.

#definition("zero-order hold")[A zero-order hold reconstructs a signal by holding each sample constant until the next one arrives, which produces a staircase.]

Most digital-to-analog converters use a zero-order hold, followed by a low-pass filter that smooths the steps. Linear interpolation, which joins the samples with straight lines, is more accurate than the hold but must wait for the next sample.

= Quantization

An analog-to-digital converter also rounds each sample to one of $2^B$ levels, where $B$ is the number of bits. This rounding is called quantization, and its error sounds like added noise. Each extra bit halves the error and improves the signal-to-noise ratio by about 6 dB. For a full-scale sinusoid the ratio is about $6.02 B + 1.76$ dB, which is 98 dB for 16 bits.

#figure(chain($x(t)$, [Anti-aliasing filter], [Sampler], [Quantizer], $x[n]$), caption: [The stages of analog-to-digital conversion.])

= Common mistakes

- Sampling at exactly the Nyquist rate is not enough. A sine wave sampled twice per cycle may be caught at its zero crossings every time.
- More bits do not cure aliasing. Only a higher sampling rate or an anti-aliasing filter does.
