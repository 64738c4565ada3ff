#import "/template.typ": *
#show: lecture(9, "The DTFT and the DFT", chapter: [Chapter 4: Sampling and Discrete Spectra])

Once a signal has been sampled, we want its spectrum from the samples alone. This lecture gives two tools. The DTFT is the one for pencil and paper, and the DFT is the one that a computer can calculate.

= The discrete-time Fourier transform

#definition("discrete-time Fourier transform")[The discrete-time Fourier transform (DTFT) of a sequence is its spectrum as a function of the continuous frequency $Omega$, measured in radians per sample:
$ X(e^(j Omega)) = sum_(n=-oo)^oo x[n] e^(-j Omega n). $]

The DTFT is always periodic with period $2 pi$, because adding $2 pi$ to $Omega$ does not change $e^(-j Omega n)$ when $n$ is an integer. Low frequencies lie near $Omega = 0$. The highest frequency in discrete time is $Omega = pi$, where the sequence changes sign at every sample. A tone of $f$ hertz sampled at the rate $f_s$ lies at $Omega = 2 pi f \/ f_s$. The inverse transform integrates over one period:
$ x[n] = 1 / (2 pi) integral_(-pi)^pi X(e^(j Omega)) e^(j Omega n) dif Omega. $

#example[For $x[n] = a^n u[n]$ with $|a| < 1$, the DTFT is a geometric series whose sum is $1 \/ (1 - a e^(-j Omega))$. With $a = 1\/2$ its magnitude is 2 at $Omega = 0$ and $2\/3$ at $Omega = pi$, so the sequence is mostly made of low frequencies.]

As in continuous time, convolution of sequences becomes multiplication of their transforms, and the DTFT of an impulse response is the frequency response of the system.

#example[The two-point average $y[n] = (x[n] + x[n-1]) \/ 2$ has the frequency response
$ H(e^(j Omega)) = (1 + e^(-j Omega)) / 2 = e^(-j Omega \/ 2) cos(Omega \/ 2). $
Its gain is 1 at $Omega = 0$ and 0 at $Omega = pi$. Averaging is therefore a low-pass filter.]

= The discrete Fourier transform

#definition("discrete Fourier transform")[The discrete Fourier transform (DFT) turns a block of $N$ samples into $N$ frequency values, called bins:
$ X[k] = sum_(n=0)^(N-1) x[n] e^(-j 2 pi k n \/ N), quad k = 0, 1, ..., N - 1. $]

The DFT consists of $N$ equally spaced samples of the DTFT of the block. The DTFT is a continuous function of frequency, while the DFT is a finite list of numbers. The inverse DFT has the same form, with the opposite sign in the exponent and a factor $1\/N$.

#example[The four-point DFT of $x = (1, 2, 3, 4)$ uses the powers of $e^(-j pi \/ 2) = -j$. The result is $X = (10, -2 + 2j, -2, -2 - 2j)$. Bin 0 is the sum of the samples, and bin 3 is the conjugate of bin 1 because the signal is real.]

= Frequency resolution and zero padding

Bin $k$ corresponds to the frequency $k f_s \/ N$ in hertz, and the bins above $N\/2$ represent negative frequencies. The spacing $f_s \/ N$ between bins is the frequency resolution, and it equals one divided by the duration of the recording. To separate two tones that are close together, you must record for longer.

#example[A block of 1000 samples taken at 8000 Hz has bins 8 Hz apart. A 440 Hz tone appears in bin 55, and its mirror image appears in bin 945.]

Zero padding means appending zeros to the block before taking the DFT. It samples the same DTFT more densely, so the plot looks smoother, but it adds no information and does not improve the true resolution.

= Leakage and windows

#definition("spectral leakage")[Spectral leakage is the spreading of a tone's energy over many DFT bins. It happens when the block does not hold a whole number of the tone's cycles.]

The DFT treats the block as one period of a periodic signal, so an incomplete cycle makes a jump where the ends meet. A window, such as the Hann or Hamming window, tapers the block towards zero at both ends. Windowing reduces the leakage into distant bins, at the price of a wider main peak.

#let bins(cycles) = plot(x: (0, 16.5), y: (0, 17), size: (6.2cm, 2.2cm), axes: ($k$, $|X[k]|$), xticks: (4, 8, 12, 16), stems(range(17).map(k => calc.norm(..(calc.cos, calc.sin).map(f => range(32).map(n => calc.cos(2 * calc.pi * cycles * n / 32) * f(2 * calc.pi * k * n / 32)).sum())))))
#figure([#bins(4) #bins(4.5)], caption: [The DFT of 32 samples of a cosine with 4 cycles (left) and with 4.5 cycles (right).])

= Circular convolution

#theorem("circular convolution")[Multiplying two $N$-point DFTs corresponds to circular convolution of the sequences, in which any output beyond the end of the block wraps around and is added to its beginning.]

To obtain ordinary linear convolution from DFTs, pad both sequences with zeros to at least the sum of their lengths minus one.

#example[The linear convolution of $(1, 2, 3)$ and $(1, 1, 0)$ is $(1, 3, 5, 3, 0)$. In their three-point circular convolution the tail wraps around, which gives $(4, 3, 5)$.]

= The fast Fourier transform

#definition("fast Fourier transform")[The fast Fourier transform (FFT) is an algorithm that computes the DFT in about $N log_2 N$ operations, where direct evaluation needs about $N^2$.]

The FFT splits the block into its even-numbered and odd-numbered samples, transforms each half in the same way, and combines the results. For $N = 1024$ it is about 100 times faster than the direct sum.

= Common mistakes

- The FFT is not a different transform. It gives exactly the same numbers as the DFT.
- A bin number is not a frequency in hertz until it is multiplied by $f_s \/ N$.
