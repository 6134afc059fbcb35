//! The three files of a package, with the names and the order that Canvas looks for.

use super::items::{Answer, Item};
use crate::export::ink::escaped;
use crate::export::lms::within_xml;
use crate::figure;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

pub fn manifest(id: &str) -> String {
    format!(
        r#"{DECLARATION}
<manifest identifier="{id}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{id}" type="imsqti_xmlv1p2"><file href="{id}/{id}.xml"/><dependency identifierref="{id}_meta"/></resource>
<resource identifier="{id}_meta" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{id}/assessment_meta.xml"><file href="{id}/assessment_meta.xml"/></resource>
</resources>
</manifest>
"#
    )
}

/// `description` is HTML.
pub fn settings(id: &str, title: &str, description: &str, marks: f64) -> String {
    let (title, description, marks) =
        (escaped(title), within_xml(description), figure::round(marks, 6));
    format!(
        r#"{DECLARATION}
<quiz identifier="{id}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{title}</title>
<description>{description}</description>
<quiz_type>assignment</quiz_type>
<points_possible>{marks}</points_possible>
<allowed_attempts>1</allowed_attempts>
<show_correct_answers>false</show_correct_answers>
</quiz>
"#
    )
}

pub fn assessment(id: &str, title: &str, groups: &[Vec<Item>]) -> String {
    let mut xml = format!(
        r#"{DECLARATION}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{id}" title="{}">
<section ident="root_section">
"#,
        escaped(title)
    );
    for (place, group) in groups.iter().enumerate() {
        xml += &format!(
            "<section ident=\"{id}_{place}\" title=\"{}\">\n<selection_ordering><selection>\
             <selection_number>1</selection_number>\
             <selection_extension><points_per_item>{}</points_per_item></selection_extension>\
             </selection></selection_ordering>\n",
            escaped(&group[0].title),
            group[0].marks,
        );
        for (variant, each) in group.iter().enumerate() {
            xml += &item(&format!("{id}_{place}_{variant}"), each);
        }
        xml += "</section>\n";
    }
    xml + "</section>\n</assessment>\n</questestinterop>\n"
}

fn item(id: &str, Item { title, html, marks, answer, comment }: &Item) -> String {
    let (kind, response, conditions) = match answer {
        Answer::Ranges(ranges) => {
            ("numerical_question", NUMBER_BOX.to_owned(), ranges.iter().map(within).collect())
        }
        Answer::Choice { choices, right } => {
            let condition = format!("<varequal respident=\"response1\">{id}_{right}</varequal>");
            ("multiple_choice_question", choice_list(id, choices), vec![condition])
        }
    };
    let mut xml =
        format!("<item ident=\"{id}\" title=\"{}\">\n<itemmetadata><qtimetadata>", escaped(title));
    for (label, entry) in [("question_type", kind), ("points_possible", &marks.to_string())] {
        xml += &format!(
            "<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        );
    }
    xml += &format!(
        "</qtimetadata></itemmetadata>\n<presentation>{}{response}</presentation>\n<resprocessing>\
         <outcomes><decvar maxvalue=\"100\" minvalue=\"0\" varname=\"SCORE\" vartype=\"Decimal\"/></outcomes>\n",
        material(html)
    );
    for condition in conditions {
        xml += &format!(
            "<respcondition continue=\"No\"><conditionvar>{condition}</conditionvar>\
             <setvar action=\"Set\" varname=\"SCORE\">100</setvar></respcondition>\n"
        );
    }
    if comment.is_empty() {
        return xml + "</resprocessing>\n</item>\n";
    }
    xml + &format!(
        "<respcondition continue=\"Yes\"><conditionvar><other/></conditionvar>\
         <displayfeedback feedbacktype=\"Response\" linkrefid=\"general_incorrect_fb\"/></respcondition>\n\
         </resprocessing>\n<itemfeedback ident=\"general_incorrect_fb\"><flow_mat>{}</flow_mat></itemfeedback>\n</item>\n",
        material(comment)
    )
}

const NUMBER_BOX: &str = "<response_str ident=\"response1\" rcardinality=\"Single\">\
    <render_fib fibtype=\"Decimal\"><response_label ident=\"answer1\"/></render_fib></response_str>";

fn choice_list(id: &str, choices: &[String]) -> String {
    let mut xml =
        "<response_lid ident=\"response1\" rcardinality=\"Single\"><render_choice>".to_owned();
    for (place, choice) in choices.iter().enumerate() {
        xml += &format!(
            "<response_label ident=\"{id}_{place}\">{}</response_label>",
            material(choice)
        );
    }
    xml + "</render_choice></response_lid>"
}

/// Canvas compares in decimal, so the ends are rid of binary noise.
fn within(range: &[f64; 2]) -> String {
    let [low, high] = range.map(|end| figure::round(end, 12));
    format!(
        "<vargte respident=\"response1\">{low}</vargte><varlte respident=\"response1\">{high}</varlte>"
    )
}

fn material(html: &str) -> String {
    format!("<material><mattext texttype=\"text/html\">{}</mattext></material>", within_xml(html))
}
