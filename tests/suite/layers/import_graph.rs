//! Parses `src`, and resolves each path in it to the module that defines the item.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{Attribute, Item, ItemMod, ItemUse, UseTree, Visibility, visit::Visit};

/// The segments of a path, such as `["super", "Registry"]`.
type Segments = Vec<String>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// A module path without `crate::`.
    pub importer: String,
    pub imported: String,
    /// True for a `pub use`.
    pub is_re_export: bool,
}

/// The names that one module defines and refers to. Test code is excluded.
#[derive(Default)]
struct Module {
    defined_names: BTreeSet<String>,
    /// The target of each name that a `use` brings into scope.
    used_names: BTreeMap<String, Segments>,
    glob_imports: Vec<Segments>,
    re_exports: Vec<Segments>,
    references: Vec<Segments>,
}

/// Every module, by its path from the crate root.
#[derive(Default)]
struct ModuleTree(BTreeMap<Segments, Module>);

/// Every import from one module of the library to another.
pub fn read_imports() -> BTreeSet<Import> {
    let mut tree = ModuleTree::default();
    tree.read_file(&[], Path::new("src/lib.rs"));

    let mut imports = BTreeSet::new();
    for (importer, module) in &tree.0 {
        for (paths, is_re_export) in [(&module.references, false), (&module.re_exports, true)] {
            for path in paths {
                if let Some(imported) = tree.resolve_path(importer, path)
                    && imported != *importer
                {
                    let importer = importer.join("::");
                    imports.insert(Import { importer, imported: imported.join("::"), is_re_export });
                }
            }
        }
    }
    imports
}

impl ModuleTree {
    fn read_file(&mut self, module_path: &[String], file: &Path) {
        let syntax = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        self.read_items(module_path, &syntax.items, file.parent().unwrap());
    }

    fn read_items(&mut self, module_path: &[String], items: &[Item], directory: &Path) {
        self.0.entry(module_path.to_vec()).or_default();
        for item in items {
            if let Item::Mod(child) = item {
                self.read_child(module_path, child, directory);
            } else {
                let module = self.0.get_mut(module_path).unwrap();
                module.defined_names.extend(get_defined_name(item));
                module.visit_item(item);
            }
        }
    }

    fn read_child(&mut self, parent_path: &[String], child: &ItemMod, directory: &Path) {
        let attributes: Vec<String> = child.attrs.iter().map(format_arguments).collect();
        if attributes.iter().any(|arguments| arguments == "test") {
            return;
        }
        let name = child.ident.to_string();
        let module_path = [parent_path, std::slice::from_ref(&name)].concat();
        if let Some((_, items)) = &child.content {
            self.read_items(&module_path, items, directory);
            return;
        }

        // A module with `cfg_attr(…, path = "…")` has a file for each platform.
        let mut file_names = vec![format!("{name}.rs"), format!("{name}/mod.rs")];
        for arguments in &attributes {
            let file_literals = arguments.split('"').filter(|literal| literal.ends_with(".rs"));
            file_names.extend(file_literals.map(str::to_owned));
        }
        for file in file_names.iter().map(|file_name| directory.join(file_name)) {
            if file.exists() {
                self.read_file(&module_path, &file);
            }
        }
        assert!(self.0.contains_key(&module_path), "found no file for the module {module_path:?}");
    }

    /// The module that defines `path`, as seen from `module_path`. `None` if it is not in this crate.
    fn resolve_path(&self, module_path: &[String], path: &[String]) -> Option<Segments> {
        let Some((first, rest)) = path.split_first() else {
            return Some(module_path.to_vec());
        };
        match first.as_str() {
            "crate" => return self.resolve_path(&[], rest),
            "self" => return self.resolve_path(module_path, rest),
            "super" => return self.resolve_path(module_path.split_last()?.1, rest),
            _ => {}
        }

        let module = &self.0[module_path];
        let child_path = [module_path, std::slice::from_ref(first)].concat();
        if self.0.contains_key(&child_path) {
            return self.resolve_path(&child_path, rest);
        }
        if module.defined_names.contains(first) {
            return Some(module_path.to_vec());
        }
        if let Some(target) = module.used_names.get(first) {
            if !self.is_internal(module_path, target) {
                return None;
            }
            return self.resolve_path(module_path, &[target, rest].concat());
        }
        module
            .glob_imports
            .iter()
            .filter(|glob| self.is_internal(module_path, glob))
            .find_map(|glob| self.resolve_path(module_path, &[glob, path].concat()))
    }

    fn is_internal(&self, module_path: &[String], path: &[String]) -> bool {
        let is_child = self.0.contains_key(&[module_path, &path[..1]].concat());
        is_child || ["crate", "self", "super"].contains(&path[0].as_str())
    }
}

impl Module {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_re_export: bool) {
        match tree {
            UseTree::Path(prefix) => {
                path.push(prefix.ident.to_string());
                return self.add_use(path, &prefix.tree, is_re_export);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(path.clone(), item, is_re_export);
                }
                return;
            }
            UseTree::Name(name) => {
                if name.ident != "self" {
                    path.push(name.ident.to_string());
                }
                self.used_names.insert(path.last().unwrap().clone(), path.clone());
            }
            UseTree::Rename(rename) => {
                path.push(rename.ident.to_string());
                self.used_names.insert(rename.rename.to_string(), path.clone());
            }
            UseTree::Glob(_) => self.glob_imports.push(path.clone()),
        }
        if is_re_export {
            self.re_exports.push(path);
        } else {
            self.references.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        // A single lowercase segment may be a local variable that has the name of a module.
        if segments.len() > 1 || segments[0].starts_with(char::is_uppercase) {
            self.references.push(segments);
        }
        syn::visit::visit_path(self, path);
    }
}

fn get_defined_name(item: &Item) -> Option<String> {
    let identifier = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(identifier.to_string())
}

/// The text between an attribute's parentheses.
fn format_arguments(attribute: &Attribute) -> String {
    attribute.meta.require_list().map(|list| list.tokens.to_string()).unwrap_or_default()
}
