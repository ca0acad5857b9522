// The last pass for one of several outputs: its region of the picture, pinned to four corners and faded at its edges.
// FADES counts its own fade and its neighbours', and is 0 for the middle, where none reaches.
// GAMMA is for a projector that does not follow sRGB, and LIGHT gives linear light instead of code values. Points are in shares of the picture.
FLAT mat3 homography;  // From this buffer's pixels.
FLAT mat4 regions, slopes;  // A column for each fade: its edges, and one over the width of each edge's ramp.
FLAT vec4 to_source;  // The scale to the texture's coordinates, and the last pixel there.
FLAT vec4 densities;  // How many of this output's pixels, and of the picture's, span the picture.
FLAT vec2 response;  // One over the gamma, and the least that the sum of the fades counts for.

#ifdef VERTEX
in vec2 corner;
uniform mat3 map;
uniform mat4 fade_regions, fade_slopes;
uniform vec2 texel, source_size, projector;
uniform vec4 pixels;

void main() {
    homography = map;
    regions = fade_regions;
    slopes = fade_slopes;
    to_source = vec4(source_size, source_size - 0.5) * texel.xyxy;
    densities = pixels;
    response = projector;
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}

#else
out vec4 result;
uniform sampler2D source;

float fade(vec2 point, vec4 region, vec4 slope) {
    vec4 ramps = vec4(point - region.xy, region.zw - point) * slope;
    vec2 t = clamp(min(ramps.xy, ramps.zw), 0.0, 1.0);
    t = t * t * (3.0 - 2.0 * t);
    return t.x * t.y;
}

void main() {
    vec3 seen = homography * vec3(gl_FragCoord.xy, 1.0);
    vec2 point = seen.xy * (1.0 / max(seen.z, 1e-9));
#if FADES == 0
    const float weight = 1.0;
#else
    vec2 covered = clamp(min(point - regions[0].xy, regions[0].zw - point) * densities.xy + 0.5, 0.0, 1.0);
    point = clamp(point, regions[0].xy + 1e-5, regions[0].zw - 1e-5);
    float own = fade(point, regions[0], slopes[0]), sum = own;
    for (int other = 1; other < FADES; other++) {
        sum += fade(point, regions[other], slopes[other]);
    }
    float weight = covered.x * covered.y * own / max(sum, response.y);
#endif
    vec3 light = clamp(textureLod(source, min(point * to_source.xy, to_source.zw), 0.0).rgb, 0.0, 1.0);
#if GAMMA
    vec3 code = encoded(light) * pow(max(weight, 1e-20), response.x);
#else
    vec3 code = encoded(light * weight);
#endif
#if LIGHT && GAMMA
    result = vec4(mix(pow((code + 0.055) / 1.055, vec3(2.4)), code / 12.92, lessThan(code, vec3(0.04045))), 1.0);
#elif LIGHT
    result = vec4(light * weight, 1.0);
#else
    // Overlapping outputs share the picture's one dither, as they share its light.
    result = vec4(code + weight * dither(ivec2(point * densities.zw)), 1.0);
#endif
}
#endif
