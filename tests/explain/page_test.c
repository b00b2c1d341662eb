/* The HTML report, as headless Chromium builds it. */
#include "cli/tool.h"
#include "json.h"

#include <unistd.h>

/* Leaves the page's body, less its scripts, in `printed`. */
static void open_page(void)
{
    if (shell("command -v chromium") != 0)
        skip();
    assert_shell("chromium --headless --disable-gpu --no-first-run --disable-background-networking "
                 "--disable-component-update --user-data-dir=profile %s --dump-dom report.html 2> /dev/null"
                 " | sed -n '/<main>/,$p' | sed 's/base64,[^\"]*/base64/g'",
                 geteuid() == 0 ? "--no-sandbox" : "");
}

static void the_report_shows_findings_funnels_and_the_frustum(void **state)
{
    (void)state;
    assert_shell("clipspace explain --html report.html -- " MISTAKES "behind broken");
    assert_shell("! grep -E '(src|href)=\"?(https?:|//)' report.html");
    open_page();
    assert_printed("<span class=\"tag\">behind-camera</span>");
    assert_printed("<img src=\"data:image/png;base64\" alt=\"Frame 0\">");
    assert_printed("<tr class=\"stopped \"><th>inside</th><td>0</td>");
    assert_printed("<path class=\"frustum\"");
    assert_printed("<path class=\"shape certain\"");
}

static void a_shaders_text_stays_text(void **state)
{
    (void)state;
    write_text("<i>.frag",
               "void main()\n{\n    discard; // </script><img src=x onerror=alert(1)> <!-- caf\xe9 \033[2J\n}\n");
    assert_shell("clipspace explain --html report.html '<i>.frag' 2> said && ! grep -q \"$(printf '\\033')\" said");
    open_page();
    assert_printed("discard; // &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; &lt;!-- caf\xc3\xa9");
    assert_printed("<h1>&lt;i&gt;.frag</h1>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_shows_findings_funnels_and_the_frustum),
        cmocka_unit_test(a_shaders_text_stays_text),
    };
    return RUN_TOOL_TESTS(tests);
}
