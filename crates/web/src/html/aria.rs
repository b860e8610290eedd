//! `ARIAMixin`. <https://w3c.github.io/aria/#ARIAMixin>

use super::reflect::{element_reference, element_references, nullable_string};
use crate::bindings::*;

macro_rules! mixin {
    ($($reflect:ident { $($name:literal $attribute:literal,)* })*) => {
        pub(super) static ON_ELEMENT: &[Member] = &[$($($reflect($name, $attribute),)*)*];
        /// The names alone.
        pub(super) static NAMES: &[&str] = &[$($($name,)*)*];
    };
}

const fn text(name: &'static str, attribute: &'static str) -> Member {
    nullable_string(name).key(attribute)
}

mixin! {
    text {
        "role" "role",
        "ariaAtomic" "aria-atomic",
        "ariaAutoComplete" "aria-autocomplete",
        "ariaBrailleLabel" "aria-braillelabel",
        "ariaBrailleRoleDescription" "aria-brailleroledescription",
        "ariaBusy" "aria-busy",
        "ariaChecked" "aria-checked",
        "ariaColCount" "aria-colcount",
        "ariaColIndex" "aria-colindex",
        "ariaColIndexText" "aria-colindextext",
        "ariaColSpan" "aria-colspan",
        "ariaCurrent" "aria-current",
        "ariaDescription" "aria-description",
        "ariaDisabled" "aria-disabled",
        "ariaExpanded" "aria-expanded",
        "ariaHasPopup" "aria-haspopup",
        "ariaHidden" "aria-hidden",
        "ariaInvalid" "aria-invalid",
        "ariaKeyShortcuts" "aria-keyshortcuts",
        "ariaLabel" "aria-label",
        "ariaLevel" "aria-level",
        "ariaLive" "aria-live",
        "ariaModal" "aria-modal",
        "ariaMultiLine" "aria-multiline",
        "ariaMultiSelectable" "aria-multiselectable",
        "ariaOrientation" "aria-orientation",
        "ariaPlaceholder" "aria-placeholder",
        "ariaPosInSet" "aria-posinset",
        "ariaPressed" "aria-pressed",
        "ariaReadOnly" "aria-readonly",
        "ariaRelevant" "aria-relevant",
        "ariaRequired" "aria-required",
        "ariaRoleDescription" "aria-roledescription",
        "ariaRowCount" "aria-rowcount",
        "ariaRowIndex" "aria-rowindex",
        "ariaRowIndexText" "aria-rowindextext",
        "ariaRowSpan" "aria-rowspan",
        "ariaSelected" "aria-selected",
        "ariaSetSize" "aria-setsize",
        "ariaSort" "aria-sort",
        "ariaValueMax" "aria-valuemax",
        "ariaValueMin" "aria-valuemin",
        "ariaValueNow" "aria-valuenow",
        "ariaValueText" "aria-valuetext",
    }
    element_reference {
        "ariaActiveDescendantElement" "aria-activedescendant",
    }
    element_references {
        "ariaControlsElements" "aria-controls",
        "ariaDescribedByElements" "aria-describedby",
        "ariaDetailsElements" "aria-details",
        "ariaErrorMessageElements" "aria-errormessage",
        "ariaFlowToElements" "aria-flowto",
        "ariaLabelledByElements" "aria-labelledby",
        "ariaOwnsElements" "aria-owns",
    }
}
