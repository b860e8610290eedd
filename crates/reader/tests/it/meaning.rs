//! Maths, raised and lowered text, ruby and icons keep their meaning in every reader.

use unbrowser_reader::content::main_text;
use unbrowser_reader::find::{Search, find_text};

use crate::Loaded;

/// `read`, `text_main`, an element's text and `find_text` all see the same.
#[track_caller]
fn check(html: &str, text: &str) {
    let loaded = Loaded::html(html);
    assert_eq!([loaded.read(), main_text(&loaded.page()), loaded.text()], [text; 3]);
    assert_eq!(find_text(&loaded.page(), Search { text, within: None, exact: true }, 1, 0).len(), 1);
}

#[test]
fn mathml_is_tex() {
    for (mathml, tex) in [
        ("<mfrac><mn>3</mn><mn>4</mn></mfrac>", r"\frac{3}{4}"),
        ("<msup><mn>5</mn><mn>2</mn></msup><mn>3</mn>", "5^2 3"),
        ("<msup><mrow><mi>a</mi><mi>b</mi></mrow><mn>12</mn></msup>", "{ab}^{12}"),
        ("<mi>sin</mi><mi>x</mi><mo>−</mo><mroot><mi>y</mi><mn>3</mn></mroot>", r"\sin x-\sqrt[3]{y}"),
        (
            "<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mover><mi>x</mi><mo>^</mo></mover>",
            r"\sum_i^n\hat{x}",
        ),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 0\end{matrix}",
        ),
        (
            "<semantics><mi>π</mi><annotation encoding=application/x-tex>{\\displaystyle \\pi }</annotation></semantics>",
            r"\pi",
        ),
    ] {
        check(&format!("<p>Take <math>{mathml}</math>."), &format!("Take ${tex}$."));
    }
}

#[test]
fn a_typeset_formula_is_given_once() {
    let mathml = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    let drawn = "<span class=katex-html aria-hidden=true><span class=mfrac><span class='vlist-t vlist-t2'>\
        <span class=vlist><span>2</span><span></span><span>1</span></span></span></span></span>";
    for formula in [
        format!("<span class=katex><span class=katex-mathml>{mathml}</span>{drawn}</span>"),
        format!("<span class=katex>{drawn}</span>"),
        format!("<mjx-container><mjx-math>21</mjx-math><mjx-assistive-mml>{mathml}</mjx-assistive-mml></mjx-container>"),
        format!("<span class=mwe-math-element><span style=display:none>{mathml}</span><img alt=half></span>"),
        r"<span class=MathJax_Preview>..</span><span class=MathJax>21</span><script type=math/tex>\frac{1}{2}</script>".into(),
        r"<img class=math src=f.png alt='\frac{1}{2}'>".into(),
        r"<span class='math inline'>\(\frac{1}{2}\)</span>".into(),
    ] {
        check(&format!("<p>Add {formula} cup"), r"Add $\frac{1}{2}$ cup");
    }
}

#[test]
fn raw_tex_is_not_escaped_and_prices_are_not_tex() {
    let read = |html| Loaded::html(html).read();
    assert_eq!(
        read(r"Let \(a_1 * b\) and $x^*$: \[ y = 2 \] so"),
        "Let $a_1 * b$ and $x^*$:\n\n$$y = 2$$\n\nso"
    );
    assert_eq!(read("From $5 *or* x_ $6, rated $$ or $$$"), r"From $5 \*or\* x\_ $6, rated $$ or $$$");
}

#[test]
fn tex_cannot_leave_its_dollars() {
    let page = Loaded::html("x <script type=math/tex>a $ [b](c) <i> % note\n+ 5%\\</script>");
    assert_eq!(page.read(), r"x $a \$ [b] (c) < i> + 5%$");
}

#[test]
fn raised_and_lowered_text_stays_off_its_number() {
    check(
        "<p>10<sup>3</sup>, 2<sup>n+1</sup>, 101<sub>2</sub>, log<sub>2</sub>8",
        "10^3, 2^{n+1}, 101_2, log_{2}8",
    );
    check("<p>The 1<sup>st</sup> H<sub>2</sub>O", "The 1st H2O");
    check("<p>Only $19<sup>99</sup>", "Only $19.99");
}

#[test]
fn ruby_stays_out_of_its_word() {
    check("<p><ruby>東<rt>とう</rt>京<rp>(</rp><rt>きょう</rt></ruby>駅", "東京駅");
}

#[test]
fn text_struck_by_a_style_is_marked() {
    let page =
        Loaded::html("<style>.a{text-decoration:line-through}</style><span class=a>£<b>90</b></span> £65");
    assert_eq!(page.read(), "~~£**90**~~ £65");
}

#[test]
fn an_icon_in_a_cell_says_what_it_means() {
    let page = Loaded::html(
        "<table><tr><th>a<th>b<th>c<th>d<tr><td><span style='position:absolute;left:-9999px'>Included</span>\
         <td><svg><title>No</title></svg><td><i class='fa fa-check'></i><td><svg class='lucide lucide-x'></svg></table>",
    );
    assert!(page.read().ends_with("| Included | No | ✓ | ✗ |"), "{}", page.read());
}
