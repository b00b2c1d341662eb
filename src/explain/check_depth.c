/* Why the stencil or depth test rejected fragments that it should not have, or let through what it should not have. */
#include "explain/explainer.h"

const char *const compare_names[] = {"GL_NEVER",   "GL_LESS",     "GL_EQUAL",  "GL_LEQUAL",
                                     "GL_GREATER", "GL_NOTEQUAL", "GL_GEQUAL", "GL_ALWAYS"};

bool depth_is_reversed(const DrawState *state)
{
    Compare compare = state->fragment.tests.depth_compare;
    return compare == COMPARE_GREATER || compare == COMPARE_GEQUAL;
}

static void explain_stencil(Draw *draw)
{
    Take *take = take_copy(draw, draw->take);
    take->state.fragment.tests.stencil_test = false;
    report(draw, (Finding){FINDING_STENCIL_REJECTS_ALL, IF_BLANK,
                           TEXT(draw, "all %llu %s failed the stencil test", COUNTED(draw->funnel.kept, "fragment")),
                           .fix = TEXT(draw,
                                       "Check glStencilFunc against what was written: glStencilOp must not be all "
                                       "GL_KEEP then, nor glStencilMask 0. Or disable GL_STENCIL_TEST.%s",
                                       trial_text(draw, take))});
}

/* Nothing has been drawn that could hide these fragments, so they lost to the clear itself. */
static void explain_cleared_depth(Draw *draw, float cleared_to)
{
    Take *take = take_copy(draw, draw->take);
    uint8_t *compare = &take->state.fragment.tests.depth_compare;
    const char *message = TEXT(draw, "all %llu %s failed the depth test (%s) against the cleared depth, %g",
                               COUNTED(draw->funnel.past_stencil, "fragment"), compare_names[*compare], cleared_to);
    *compare = depth_is_reversed(&take->state) ? COMPARE_GEQUAL : COMPARE_LEQUAL;
    const char *trial = trial_text(draw, take);
    const char *fix = *trial ? TEXT(draw, "Call glDepthFunc(%s), as a sky box at the far plane needs.%s",
                                    compare_names[*compare], trial)
                             : "Clear to the far end: GL_LESS needs glClearDepth(1), and GL_GREATER glClearDepth(0).";
    report(draw, (Finding){FINDING_DEPTH_REJECTS_ALL, IF_BLANK, message, .fix = fix});
}

static void check_stale_depth(Draw *draw, ImageHistory history)
{
    Explainer *explainer = draw->explainer;
    Take *take = take_copy(draw, draw->take);
    Target *target = &take->state.target;
    uint64_t passed = draw->funnel.outcome.passed;
    if (passed && !history.clear_was_masked)
        return;
    target->depth = stand_in(explainer, &explainer->replay.depth, target->depth.image->shape.format, target);
    fill_depth(explainer, target, target->depth, depth_is_reversed(&take->state));
    uint64_t fresh = rehearse(draw, take, draw->outline.box).passed;
    if (fresh <= passed)
        return;
    const char *lost = passed ? TEXT(draw, "%llu %s", COUNTED(fresh - passed, "fragment"))
                              : TEXT(draw, "all %llu %s", COUNTED(draw->funnel.past_stencil, "fragment"));
    report(draw, (Finding){FINDING_DEPTH_NOT_CLEARED, history.clear_was_masked ? ALWAYS : IF_BLANK,
                           TEXT(draw, "%s failed the depth test (%s) against depths from before this frame: %s", lost,
                                compare_names[take->state.fragment.tests.depth_compare],
                                history.clear_was_masked ? "glDepthMask(GL_FALSE) blocked the clear"
                                                         : "the depth buffer was not cleared"),
                           .fix = TEXT(draw, "%s.%s",
                                       history.clear_was_masked
                                           ? "Call glDepthMask(GL_TRUE) before glClear"
                                           : "Begin each frame with glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)",
                                       trial_text(draw, take))});
}

static void check_failed_depth(Draw *draw)
{
    ImageHistory history = *history_of(draw->explainer, draw->take->state.target.depth.image);
    if (history.was_drawn_to)
        return;
    if (!history.was_cleared)
        check_stale_depth(draw, history);
    else if (!draw->funnel.outcome.passed)
        explain_cleared_depth(draw, history.cleared_depth);
}

/* The test is often left on for flat work. So the frame gets a phantom buffer, to see if it would hide anything. */
static void check_missing_depth(Draw *draw)
{
    Explainer *explainer = draw->explainer;
    Take *take = take_without_tests(draw, draw->take);
    Target *target = &take->state.target;
    DepthStencilState *tests = &take->state.fragment.tests;
    const Image *color = draw->take->state.target.color[0].image;
    if (!color || tests->depth_compare == COMPARE_ALWAYS)
        return;
    target->depth = stand_in(explainer, &explainer->phantom_depth, format_plain(ENCODING_UNORM, 1, 16), target);
    if (explainer->frame.phantom_serves != color)
        fill_depth(explainer, target, target->depth, depth_is_reversed(&take->state));
    explainer->frame.phantom_serves = color;
    tests->depth_compare = depth_is_reversed(&take->state) ? COMPARE_GEQUAL : COMPARE_LEQUAL;
    uint64_t kept = draw->funnel.kept, hidden = kept - MIN(perform(draw, take), kept);
    if (hidden > kept / 100)
        report(draw,
               (Finding){FINDING_NO_DEPTH_BUFFER, ALWAYS,
                         TEXT(draw,
                              "the depth test is on, but framebuffer %u has no depth buffer, so %llu of %llu %s "
                              "drew over something nearer",
                              draw->facts->framebuffer, (unsigned long long)hidden, COUNTED(kept, "fragment")),
                         .fix = draw->facts->framebuffer
                                    ? "Attach a GL_DEPTH_COMPONENT24 renderbuffer to GL_DEPTH_ATTACHMENT."
                                    : "Ask for depth bits when you choose the window's or surface's configuration."});
}

void check_depth(Draw *draw)
{
    const DrawState *state = &draw->take->state;
    const Funnel *funnel = &draw->funnel;
    if (!funnel->kept || draw->has_cause)
        return;
    if (!funnel->past_stencil)
        explain_stencil(draw);
    else if (state->fragment.tests.depth_test && !state->target.depth.image)
        check_missing_depth(draw);
    else if (state->fragment.tests.depth_test && funnel->outcome.passed < funnel->past_stencil)
        check_failed_depth(draw);
}
