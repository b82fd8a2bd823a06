//! Adds to the compiler's answers what only the text of a declaration tells.

use super::compilation::Compilation;
use super::inventory::{Declaration, Inventory};
use super::question::{Question, Subject};
use super::spellings::Declarator;

impl Inventory {
    /// As `Answer::handles` has them.
    pub fn handles(&self, name: &str, subject: &Subject) -> u64 {
        let (spellings, own) = (&self.spellings, [name.to_owned()]);
        let all_if = |is_handle| if is_handle { u64::MAX } else { 0 };
        match subject {
            // A literal or a cast has no typedef to go by.
            Subject::Value | Subject::Expression => u64::MAX,
            Subject::Other => all_if(spellings.is_handle(&own)),
            Subject::Field(field) => {
                let members = spellings.behind(&own).into_iter().flat_map(|record| {
                    match self.declarations.get(record) {
                        Some(Declaration::Type(members)) => &members[..],
                        _ => &[],
                    }
                });
                let mut named = members.filter(|member| member.path.rsplit('.').next() == Some(field));
                all_if(named.any(|member| spellings.is_handle(&member.words)))
            }
            Subject::Linked { parameter_names, .. } => {
                let bits = |parts: &Vec<Declarator>| match &parts[..] {
                    [only] => all_if(spellings.is_handle(&only.words)),
                    _ => parts
                        .iter()
                        .take(64)
                        .rev()
                        .fold(0, |bits, part| bits << 1 | u64::from(spellings.is_handle(&part.words))),
                };
                spellings
                    .with_parts(name, parameter_names.len() + 1)
                    .map(bits)
                    .fold(0, |all, bits| all | bits)
            }
        }
    }
}

impl Compilation {
    pub fn note_spelling(&mut self, number: usize, question: &Question) {
        let (name, inventory) = (self.name_in(question), &self.inventory);
        let Ok(answer) = &mut self.answers.by_question[number] else { return };
        // A macro may have led to a function of another name.
        let name = answer.symbol.as_deref().filter(|symbol| inventory.spellings.has(symbol)).unwrap_or(name);
        answer.handles = inventory.handles(name, &question.subject);
        let Subject::Linked { parameter_names, .. } = &question.subject else {
            // Generated bindings reach an inline function through a wrapper, and not by its symbol.
            answer.symbol.take_if(|_| answer.is_inline && question.is_function);
            return;
        };
        answer.objections.extend(inventory.spellings.misplaced_names(name, parameter_names));
        let is_declared_plainly = matches!(inventory.declarations.get(name), Some(Declaration::Function(function)) if function.has_plain_declaration);
        if inventory.is_on_device(name) {
            answer.objections.push(": it is on the device in C++, where the host cannot reach it".into());
        } else if answer.is_inline && !is_declared_plainly {
            answer.objections.push(": it is inline in C++, so no library need have its symbol".into());
        }
    }
}
