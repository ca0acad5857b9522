"""Measuring sound, without any of the product's code."""

import numpy as np
from export_fixtures import tool
from scipy import signal

RATE = 48_000


def samples_of(file):
    """Count x 2, as the system's ffmpeg decodes them."""
    raw = tool("ffmpeg", "-v", "error", "-i", file, "-vn", "-f", "f32le", "-")
    return np.frombuffer(raw, "<f4").reshape(-1, 2).astype(float)


def between(samples, start, end, rate=RATE):
    return samples[round(start * rate) : round(end * rate)].mean(axis=1)


def pitch_of(mono, rate=RATE):
    spectrum = abs(np.fft.rfft(mono * np.hanning(len(mono)), 20 * rate))
    return spectrum.argmax() / 20


def amplitude_at(mono, pitch, rate=RATE):
    window = np.hanning(len(mono))
    return 2 * abs((mono * window) @ np.exp(2j * np.pi * pitch * np.arange(len(mono)) / rate)) / window.sum()


def beats_of(mono, rate=RATE):
    power = abs(signal.hilbert(mono)) ** 2
    return pitch_of(signal.resample_poly(power - power.mean(), 1, rate // 100), 100)


def click_of(samples):
    """The largest sample above 4 kHz, where no note of a test has anything. A step of 0.01 gives 0.004."""
    high = signal.sosfilt(signal.butter(8, 4000, "highpass", fs=RATE, output="sos"), samples, axis=0)
    return abs(high[RATE // 100 :]).max()


def loudness_of(samples):
    """Integrated, in LUFS, with the filters and gates of ITU-R BS.1770."""
    shelf = [1.53512485958697, -2.69169618940638, 1.19839281085285], [1, -1.69065929318241, 0.73248077421585]
    low_cut = [1, -2, 1], [1, -1.99004745483398, 0.99007225036621]
    power = (signal.lfilter(*low_cut, signal.lfilter(*shelf, samples, axis=0), axis=0) ** 2).sum(axis=1)
    blocks = np.array([power[start : start + 19_200].mean() for start in range(0, len(power) - 19_199, 4800)])
    blocks = blocks[blocks > 10 ** ((-70 + 0.691) / 10)]
    return -0.691 + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())
