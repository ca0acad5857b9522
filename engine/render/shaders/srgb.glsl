// For the passes that turn linear light into code values of so many BITS.

vec3 encoded(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    // Fits of sRGB's curve, quicker than pow in software: within a hundredth of an 8-bit value, or one 16-bit value.
#if BITS == 8
    vec3 r = sqrt(light);
    vec3 curve = 0.04901362 + 1.09692968 * r + light * (0.04007042 * r - 0.17354344) - 0.01429252 / (r + 0.15);
#else
    vec3 r = sqrt(sqrt(light));
    vec3 curve = -0.05962398 + r * (0.14037565 + r * (1.36300869 + r * (-0.84772923
        + r * (0.65268991 + r * (-0.31690405 + r * 0.06818655)))));
#endif
    return mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

// The R2 sequence by whole-picture position: even grain that stays still, and is the same in every tile.
// It spans just under one code value, so a flat colour that the output can hold stays flat.
float dither(ivec2 position) {
    uvec2 pixel = uvec2(position);
    return float(int(pixel.x * 3242174889u + pixel.y * 2447445414u)) * (0.96 / 4294967296.0 / float((1 << BITS) - 1));
}
