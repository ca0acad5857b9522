// One blurred ellipse for each instance. A mesh covers it, and the fragment shader finds its exact coverage.
// COVERAGE holds the bits of the formulas that are compiled in. Below, p is the position in the ellipse's own axes,
// folded into the first quadrant, and h is a ring's half-width. All lengths are in texels.
#define GENTLE ((COVERAGE & 1) != 0)
#define FILLS ((COVERAGE & 2) != 0)
#define RINGS ((COVERAGE & 4) != 0)
#define FLANK ((COVERAGE & 8) != 0)
#define THIN ((COVERAGE & 16) != 0)
FLAT vec4 pose, shape, color, shade;
// One over the major radius, so that nothing overflows on a large print. Then in that unit: the minor radius, how far
// inside the edge its curvature is followed, and one over sigma.
FLAT vec4 scaled;

#ifdef VERTEX
// A point on the unit circle, the way to push it (out 1, in -1), and a factor that clears the arc.
// Or a corner of the unit square, 0, and 1 to stop short of the tip.
in vec4 corner;
in vec4 in_pose;  // The direction of the major axis, and the centre.
in vec4 in_shape;  // Major and minor radius, half-width (0 fills), sigma.
in vec4 in_color;
in vec4 in_shade;  // Opacity at the centre, its slope, and 1 where the edge is gentle.
uniform float gain;

void main() {
    pose = vec4(in_pose.zw - origin, in_pose.xy);
    shape = in_shape;
    color = in_color * gain * (SHADED == 1 ? 1.0 : in_shade.x);
    shade = in_shade;
    float reach = shape.z + BLUR_REACH * shape.w;
    float minor = shape.y / shape.x;
    scaled = vec4(1.0 / shape.x, minor, -min(reach / shape.x, 0.8 * minor * minor), shape.x / shape.w);
    vec2 local;
    if (corner.z == 0.0) {
        local = corner.xy * (shape.xy + reach * vec2(1.0 - corner.w * (1.0 + TIP), 1.0));
    } else {
        // An ellipse grown or shrunk by this much stays clear of the true offset curve.
        float margin = reach * (shape.x + shape.y) * 0.5 * inversesqrt(shape.x * shape.y);
        vec2 radii = corner.z > 0.0 ? (shape.xy + margin) * corner.w : shape.xy * (1.0 - reach / shape.y);
        local = corner.xy * radii;
    }
    gl_Position = to_clip(in_pose.zw + local.x * pose.zw + local.y * vec2(-pose.w, pose.z));
}

#else
out vec4 result;

// Where the blur is small beside the tightest curve, coverage follows from the distance to the edge.
float gentle(vec2 p, float h, float sigma) {
    float unit = scaled.x, minor = scaled.y, square = minor * minor, deepest = scaled.z, sigmas = scaled.w;
    p = p * unit + 1e-9;
    float d, k, push = 0.0;
    for (int i = 0; i < STEPS; i++) {
        vec2 normal = p * vec2(square + push, 1.0 + push);
        float support = length(normal * vec2(1.0, minor)), inverse = inversesqrt(dot(normal, normal));
        k = support * inverse;
        d = (dot(p, normal) - support) * inverse;
        push = max(d, deepest) * k;
    }
    // Blur draws a convex edge inward by half of sigma squared times the curvature, taken halfway to the pixel.
    float cube = k * k * k, near = max(d, deepest), pull = 0.5 * sigma * unit * cube;
    h *= unit;
    float outer = normal_cdf((h - d) * sigmas - pull / (square + 0.5 * (near + h) * cube));
    float inner = normal_cdf((-h - d) * sigmas - pull / (square + 0.5 * (near - h) * cube));
    return HOLES == 1 && h > 0.0 ? outer - inner : outer;
}

// Along the flanks of a flat ellipse both edges are all but straight, and may be within reach at once.
float flank(vec2 p, vec2 radii, float h, float sigma) {
    float along = p.x / radii.x, height = sqrt(1.0 - along * along);
    float slope = radii.y / radii.x * along / height, level = inversesqrt(1.0 + slope * slope);
    float curvature = radii.y / (radii.x * radii.x) * level * level * level / (height * height * height);
    vec2 d = (vec2(p.y, -p.y) - radii.y * height) * level;
    d = (d + 0.5 * curvature * (sigma * sigma - d * d * slope * slope)) / sigma;
    h /= sigma;
    float outer = normal_cdf(h - d.x) - normal_cdf(d.y - h);
    return h > 0.0 ? outer - max(normal_cdf(-h - d.x) - normal_cdf(d.y + h), 0.0) : outer;
}

// Elsewhere, integrate along the part of the outline within reach, and exactly across it.
float integrated(vec2 p, vec2 radii, float h, float sigma, bool wanted) {
    p /= sigma;
    radii /= sigma;
    h /= sigma;
    vec2 ends = acos(clamp((p.x + vec2(1.0, -1.0) * (h + BLUR_REACH)) / radii.x, -1.0, 1.0));
#if RINGS && !THIN
    int nodes = wanted ? int(min(8.0 + 4.0 * h, 64.0)) : 0;
#else
    const int nodes = 7 + int(THIN);  // A constant lets the compiler unroll the loop.
#endif
    float step = (ends.y - ends.x) / float(max(nodes, 1));
    vec2 foot = vec2(cos(ends.x + 0.5 * step), sin(ends.x + 0.5 * step)), turn = vec2(cos(step), sin(step));
    float sum = 0.0;
    for (int i = 0; i < nodes; i++) {
        vec2 edge = foot * radii;
#if FILLS
        float along = p.x - edge.x;
        float chord = exp(-0.5 * along * along) * blurred_band(p.y, edge.y) * radii.x * foot.y;
        sum += h > 0.0 ? 0.0 : chord;
#endif
#if RINGS
        vec2 normal = foot * radii.yx;
        float speed = length(normal) + 1e-9;
        normal /= speed;
        float bend = radii.x * radii.y / (speed * speed);
        // Both mirror images at once: each is a blurred spoke along its own normal.
        vec2 rise = vec2(p.y, -p.y) - edge.y;
        vec2 d = (p.x - edge.x) * normal.x + rise * normal.y;
        vec2 aside = rise * normal.x - (p.x - edge.x) * normal.y;
#if THIN
        vec2 soft = vec2(max(1.0, speed * step * 0.6));
        aside /= soft;
        sum += 0.79788456 * h * dot(speed / soft, exp(-0.5 * (aside * aside + d * d)));
#else
        // Inward it ends at the major axis, where its mirror image takes over.
        float inward = min(h, speed * radii.y / radii.x), middle = 0.5 * (h - inward), half_length = h - middle;
        vec2 spoke = vec2(blurred_band(d.x - middle, half_length), blurred_band(d.y - middle, half_length)) * (speed + bend * d)
            + 0.39894228 * bend * (exp(-0.5 * (d + inward) * (d + inward)) - exp(-0.5 * (d - h) * (d - h)));
        // Spokes too far apart to merge are widened until they do.
        vec2 soft = max(vec2(1.0), (speed + bend * clamp(d, -inward, h)) * step * 0.6);
        aside /= soft;
        sum += h > 0.0 ? dot(spoke / soft, exp(-0.5 * aside * aside)) : 0.0;
#endif
#endif
        foot = vec2(foot.x * turn.x - foot.y * turn.y, foot.x * turn.y + foot.y * turn.x);
    }
    return 0.39894228 * sum * step;
}

void main() {
    vec2 offset = gl_FragCoord.xy - pose.xy;
    vec2 p = abs(vec2(dot(offset, pose.zw), offset.y * pose.z - offset.x * pose.w));
#if COVERAGE == 0
    float coverage = 1.0;
#elif FLANK
    float coverage = flank(p, shape.xy, shape.z, shape.w);
#elif !FILLS && !RINGS
    float coverage = gentle(p, shape.z, shape.w);
#elif !GENTLE
    float coverage = integrated(p, shape.xy, shape.z, shape.w, true);
#else
    float tight = integrated(p, shape.xy, shape.z, shape.w, shade.w == 0.0);
    float coverage = shade.w == 0.0 ? tight : gentle(p, shape.z, shape.w);
#endif
    result = color * (clamp(coverage, 0.0, 1.0) * (SHADED == 1 ? clamp(shade.x + dot(shade.yz, offset), 0.0, 1.0) : 1.0));
#if COATS == 2
    result += result * (1.0 - result);
#endif
}
#endif
