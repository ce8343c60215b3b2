//! Reading a hero from the game's text, and from a hero file.

use luckstone::Hero;

use crate::workdir::Workdir;

const STATUS: &str = "Ingrid the Skirmisher   St:18/04 Dx:13 Co:17 In:8 Wi:10 Ch:7 Lawful
Dlvl:5 $:212 HP:38(52) Pw:9(11) AC:-3 Xp:5/170 T:3410 Hungry\n";
const FIELDS: &str = "role=valkyrie; alignment=lawful; xl=5; str=18/04; dex=13; con=17; int=8; wis=10; cha=7; \
    hp=38; max_hp=52; pw=9; max_pw=11; ac=-3; depth=5; turn=3410; gold=212";

/// Lines that settle the game and give nothing else, and one that only rules out 3.4.3.
const OLD: &str = "Base Attributes\n";
const MIDDLE: &str = "Current Status:\n";
const NEW: &str = "Total elapsed playing time is 2 minutes.\n";
const LATER: &str = "Gems/Stones\n";

/// Every field that is read. It is empty if there is no hero.
fn read(text: &str) -> String {
    match text.parse::<Hero>() {
        Ok(hero) => {
            assert_eq!(hero.to_string().parse::<Hero>().unwrap(), hero);
            let fields = hero.values().map(|(field, value)| format!("{}={value}", field.name));
            fields.collect::<Vec<_>>().join("; ")
        }
        Err(errors) if errors[0].message().contains("no hero") => String::new(),
        Err(errors) => panic!("{}", errors[0]),
    }
}

/// Each text must give the fields beside it, where `name=` is one that must be left out.
#[track_caller]
fn check<T: AsRef<str>>(cases: impl IntoIterator<Item = (T, &'static str)>) {
    let mut faults = Vec::new();
    for (text, wanted) in cases {
        let (text, got) = (text.as_ref(), read(text.as_ref()));
        let value = |name| got.split("; ").find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        let mut wanted_fields = wanted.split("; ").map(|field| field.split_once('=').unwrap());
        if !wanted_fields.all(|(name, wanted)| value(name).unwrap_or_default() == wanted) {
            faults.push(format!("{text}\n  gave: {got}\nwanted: {wanted}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn wearing(game: &str, items: &[&str]) -> String {
    let mark = |item: &str| {
        if item.ends_with("ring") || item.contains("ring of") { "on left hand" } else { "being worn" }
    };
    let lines =
        items.iter().zip('a'..).map(|(item, letter)| format!("{letter} - a {item} ({})\n", mark(item)));
    format!("{game}AC:3\n{}", lines.collect::<String>())
}

#[test]
fn the_status_lines_read_the_same_however_they_travelled() {
    let each_line = |dress: fn(&str) -> String| STATUS.lines().map(dress).collect::<String>();
    let (title, items) = STATUS.split_at(STATUS.find("Dx").unwrap());
    for text in [
        STATUS.to_owned(),
        STATUS.replace('\n', " "),
        STATUS.replace('\n', "\r\n\r\n").replace(' ', "\u{a0}\t"),
        STATUS.replace("$:", "*:"),
        STATUS.replace("$:", "`:"),
        STATUS.replace("Ingrid the Skirmisher", "[Wizard the Grey the Skirmisher - - - -]"),
        STATUS.replace("Ingrid", "HP:1(1) AC:9"),
        title.to_owned() + &items.replace(' ', "\n> "),
        each_line(|line| format!("> > `{line}`\n")),
        each_line(|line| format!("│{line}││Comestibles│\n")),
        format!(
            "My last Wizard had Xp:12 and AC:-9.\n```\n{STATUS}```\nIs my AC:0 or my T:9000 a goal? Or AC:"
        ),
        "Ingrid the Skirmisher Str:18/04 Int:8 Wis:10 Dex:13 Con:17 Cha:7 Lawful S:99
         Dlvl:5 $:212 HP:38/52 Pw:9/11 AC:-3 Lvl:5 T:3410 St Str"
            .to_owned(),
        "Ingrid the Skirmisher St:18/04 Dx:13 Co:17 In:8 Wi:10 Ch:7
         Lawful $:212 HP:38(52) Pw:9(11) AC:-3 Xp:5/170\nDlvl:5 T:3410 Sword Suit Floor"
            .to_owned(),
        "│You hit the newt.││Ingrid the Skirmisher│\n│ ·@· │Hitpoints : 38 (52)│\n│Power :  9 (11)│
         Armor-class : -3\nLocation : Dlvl:5\nAlignment : Lawful\nExperience : 5\nGold : 212\nTime : 3410
         Strength : 18/04\nDexterity : 13\nConstitution : 17\nIntelligence :  8\nWisdom : 10\nCharisma :  7"
            .to_owned(),
    ] {
        assert_eq!(read(&text), FIELDS, "{text}");
    }
}

#[test]
fn what_is_cut_or_is_not_the_heros_gives_nothing() {
    for text in [
        "",
        "HP:12(14",
        "Al the Ra St:18/5",
        "Status of the newt (neutral):  Level 1  HP 2(2)  AC 8.",
        "You are fast.\nYou have reflection.",
        "Your wallet contains 9 zorkmids.",
        "a - a blessed +2 long sword (weapon in hand).",
        "$ - 20 gold pieces.",
        "Latest messages:\n You have all 9 hit points.\n a - a dagger (weapon in hand)\n",
        "Unix NetHack Version 3.6.7 - last build today.",
        "wand of fire (maple)",
    ] {
        assert_eq!(read(text), "", "{text}");
    }
    check([
        ("Al the Medica ossium St:9 Dx:9 Ch:1", "role=healer; cha="),
        ("Al the Student of Wat St:9 Ch:9 Neutr", "role=; alignment=; cha=9"),
        ("Al the Ninja St:9\nHome 3 $:0 HP:5(6) HD:10", "role=; xl=; depth=; polymorphed=true"),
        ("Al the Ninja St:9\nHit-dice : 4", "role=; polymorphed=true"),
        ("Tutorial:1 $:0 HP:5(6)", "game=5.0; depth=; polymorphed="),
        ("Latest messages:\n You die.\nInventory:\n$ - 3 gold pieces", "gold=3"),
        ("AC:2\nb - a bag called x AC:9 T:5", "ac=2; turn="),
    ]);
}

#[test]
fn the_status_lines_come_first_and_a_later_copy_wins() {
    let older =
        "Ingrid the Jackal St:3 Dx:3 Co:3 In:3 Wi:3 Ch:3 Chaotic\nDlvl:1 $:0 HP:1(2) Pw:3(4) AC:7 HD:0\n";
    assert_eq!(read(&format!("{older}{STATUS}")), FIELDS);
    let others = "Your armor class is 9.\nYour wallet is empty.\n$ - 7 gold pieces\nand 1 piece of gold, after 8 moves.";
    let inventory =
        "Weapons\na - a +1 mace (weapon in hand)\nArmor\nb - a red dragon scale mail (being worn)\n";
    check([
        (format!("{STATUS}{others}"), FIELDS),
        (others.to_owned(), "ac=9; gold=0; turn=8"),
        (format!("{older}Astral Plane $:0 HP:5(6) Xp:9"), "depth=; polymorphed=; xl=9; hp=5"),
        (
            format!("{inventory}Weapons\nc - a club (weapon in hand)"),
            "weapon=club; weapon_enchantment=; fire_resistant=",
        ),
        (format!("{inventory}(end)\nc - an apron (being worn)"), "weapon=; poison_resistant=true"),
        (format!("{inventory}(1 of 2)\nc - an apron (being worn)"), "weapon=mace; poison_resistant=true"),
        (format!("{inventory}(end)\nWeapons\na - a dagger\n(end)"), "weapon=mace; fire_resistant=true"),
    ]);
}

#[test]
fn the_screens_of_attributes_are_read() {
    check([
        (
            "Base Attributes\nStarting\nrace   : orc\nrole   : Rogue\nalignment : chaotic\nCurrent\nrace : gnome
             role (base) : Rogue\nalignment : lawful\nDeities\nNeutral : Mog",
            "game=3.4.3; race=orc; role=rogue; alignment=lawful; polymorphed=true",
        ),
        ("Knight the Cavewoman's attributes:", "role=caveman"),
        ("You are a Priestess, level 7 female elf.", "role=priest; xl=7; race=elf; polymorphed="),
        ("You were a Woman-at-arms, a level 11 dwarven Valkyrie.", "role=valkyrie; xl=11; race=dwarf"),
        ("Al the Ninja St:9\nYou are actually a Thief, a level 30 male orcish Rogue.", "role=rogue; polymorphed=true"),
        ("You are neutral, now on a mission for Odin\nwho is opposed by Tyr (lawful)", "alignment=neutral"),
        ("You are in Vlad's Tower, on level 38.\nYou have just started your adventure.", "depth=38; turn=1"),
        ("You are in the Quest, on level 2.\nYou entered the dungeon 90 turns ago.", "depth=; turn=90"),
        ("You have 1 out of 1 hit point.\nYou have both energy points", "hp=1; max_hp=1; pw=2; max_pw=2"),
        ("You had all 30 hit points.\nYou had no energy points", "hp=30; max_hp=30; pw=0; max_pw=0"),
        ("Your strength is 18/100 (current; base:9).\nYour wisdom was 12.", "str=18/**; wis=12"),
        ("You are wielding a dagger.\nYou have no skill with dagger.", "weapon=; weapon_skill=unskilled"),
        ("AC:1\nYou have basic skill with bare handed combat.", "weapon_skill="),
        ("AC:1\nYou are skilled in martial arts.", "weapon_skill="),
        ("You are wielding two weapons at once.\nYou are skilled in axe.", "two_weapons=true; weapon_skill="),
        ("Al, chaotic male gnomish Caveman\n", "alignment=chaotic; race=gnome; role=caveman"),
        ("You were level 3 with a maximum of 20 hit points when you died.", "xl=3; max_hp=20; hp="),
    ]);
}

#[test]
fn only_a_whole_list_of_attributes_says_what_is_lacking() {
    let list = |game: &str, lines: &str| format!("{game}Final Attributes:\n{lines}");
    check([
        (list("", "You were cold resistant."), "cold_resistant=true; reflection=; speed=; luck="),
        (list("", "You survived."), "cold_resistant=false; speed=normal; luck=0; base_luck=0; mc="),
        (list(LATER, "Odin is angry with you.\nYou are fast."), "speed=normal; mc=0"),
        (list(OLD, "You are protected.\nYou are dead."), "mc="),
        (list(LATER, "You are protected.\nYou regenerate."), "mc=3; regeneration=true"),
        (list(LATER, "You are warded.\nYou are protected from shape changers."), "mc=1"),
        (list(NEW, "You are disintegration resistant innately."), "disintegration_resistant=true"),
        (list("", "You are very unlucky.\nYou can safely pray."), "luck=; base_luck="),
        (list("", "You are unlucky (-4).\nYou have reduced luck.\nYou are dead."), "luck=-4; base_luck=-1"),
        (list("", "Your luck is zero.\nYou have extra luck."), "luck=0; base_luck="),
        (list("", "You are fast.\nYou are dead.\nb - a pair of speed boots (being worn)"), "speed=fast"),
    ]);
}

#[test]
fn the_wielded_weapon_is_named_as_the_events_name_it() {
    let hands = "a - a +1 axe (wielded in right hand)\nb - a +2 club (wielded in left hand)\n";
    check([
        (
            "a - 3 poisoned very rusty -1 crude daggers (wielded)",
            "weapon=orcish dagger; weapon_enchantment=-1; weapon_buc=uncursed",
        ),
        (
            "a - 2 cursed worm teeth (weapon in hand)",
            "weapon=worm tooth; weapon_enchantment=; weapon_buc=cursed",
        ),
        ("a - a thonged club (tethered", "weapon=aklys; weapon_buc="),
        ("│a) +0 ninja-to (weapon in│", "weapon=broadsword; weapon_enchantment=0"),
        (
            "> a - a blessed\n> +2 long\n> sword (weapon\n> in hand)",
            "weapon=long sword; weapon_enchantment=2",
        ),
        ("a - a staff called mace named Sting (weapon in hands)", "weapon=quarterstaff"),
        ("a - a runed dagger named Sting (weapon in hand)", "weapon=Sting"),
        ("a - a runed broadsword named Orcrist (weapon in hand)", "weapon=Orcrist"),
        ("AC:1\na - a +1 runed broadsword (weapon in hand)", "weapon=; weapon_enchantment="),
        ("AC:1\na - a blessed +1 bow (weapon in hand)", "weapon=; weapon_buc="),
        (
            "a - a long samurai sword named The Tsurugi of Muramasa (weapon in hands)",
            "weapon=Tsurugi of Muramasa",
        ),
        ("a - the +3 Fire Brand (weapon in hand)", "weapon=Fire Brand; fire_resistant=true; cold_resistant="),
        ("a - a long sword named Demonbane (weapon in hand)", "weapon=Demonbane"),
        ("a - a long sword named Demonbane (weapon in left hand)", "weapon=long sword"),
        ("a - a silver mace named Demonbane (weapon in left hand)", "weapon=Demonbane"),
        (
            "a - a mace (weapon in hand)\nb - a Frost Brand (wielded in other hand)",
            "weapon=mace; two_weapons=true; cold_resistant=",
        ),
        (hands, "weapon=; two_weapons=true"),
        (&format!("{hands}You are right-handed."), "weapon=axe; weapon_enchantment=1"),
    ]);
}

#[test]
fn worn_items_add_properties() {
    check([
        (wearing("", &["+0 set of black dragon scales"]), "disintegration_resistant=true; reflection="),
        (
            wearing("", &["orange dragon scale mail", "polished silver shield"]),
            "sleep_resistant=true; reflection=true",
        ),
        (
            wearing("", &["white dragon scale mail", "amulet versus poison"]),
            "cold_resistant=true; poison_resistant=true",
        ),
        (
            wearing("", &["blue dragon scale mail", "ring of regeneration"]),
            "shock_resistant=true; regeneration=true",
        ),
        (wearing("", &["cloak called cloak of magic resistance"]), "magic_resistant="),
        (wearing("", &["robe named gray dragon scale mail"]), "magic_resistant="),
        ("AC:1\na - a ring of free action\nb - a robe (being worn)".to_owned(), "free_action="),
    ]);
}

#[test]
fn cancellation_follows_the_game_and_stays_open_if_an_item_is_unknown() {
    for (piece, old, new) in [
        ("cloak of protection", "mc=3", "mc=3"),
        ("slippery cloak", "mc=3", "mc=2"),
        ("faded pall", "mc=3", "mc=1"),
        ("tanko", "mc=2", "mc=2"),
        ("cornuthaum", "mc=2", "mc=1"),
        ("crude ring mail", "mc=1", "mc=1"),
        ("scale mail", "mc=0", "mc=1"),
        ("red dragon scale mail", "mc=0", "mc="),
        ("opera cloak", "mc=", "mc="),
        ("blindfold", "mc=", "mc="),
    ] {
        check([
            (wearing(OLD, &[piece]), old),
            (wearing(LATER, &[piece]), new),
            (wearing("", &[piece]), "mc="),
        ]);
    }
    check([
        (wearing(LATER, &["elven cloak", "plate mail"]), "mc=2"),
        (wearing(NEW, &["robe", "amulet of guarding"]), "mc=3"),
        (wearing(NEW, &["fedora", "amulet of guarding", "+1 ring of protection"]), "mc=2"),
        (wearing(NEW, &["ring of protection"]), "mc="),
        (wearing(LATER, &["apron", "+0 Mitre of Holiness"]), "mc=2"),
        (wearing(LATER, &["apron", "ring of protection from shape changers"]), "mc=1"),
        (wearing(LATER, &["robe", "jade ring"]), "mc="),
        (wearing(OLD, &["robe", "jade ring"]), "mc=3"),
        (wearing(LATER, &["robe", "oval amulet"]), "mc="),
        (wearing(MIDDLE, &["robe", "oval amulet"]), "mc=2"),
    ]);
}

#[test]
fn the_skill_is_that_of_the_weapon() {
    let list = "Weapon Skills\n a - pick-axe [Expert]\n # saber [Skilled]\n * spear [Basic]\n long sword  Skilled  80( 180)\n";
    let part = |game: &str, weapon: &str| format!("{game}z - a {weapon} (wielded)\n{list}");
    let whole = |game, weapon| part(game, weapon) + "Spellcasting Skills\n";
    check([
        (part("", "broad pick"), "weapon_skill=expert"),
        (part("", "Snickersnee"), "weapon_skill=skilled"),
        (part("", "axe"), "weapon_skill="),
        (whole("", "axe"), "weapon_skill=unskilled"),
        (whole(NEW, "scimitar"), "weapon_skill=skilled"),
        (whole(MIDDLE, "scimitar"), "weapon_skill=unskilled"),
        (whole(LATER, "scimitar"), "weapon_skill="),
        (whole(LATER, "javelin"), "weapon_skill=basic"),
        (whole(OLD, "javelin"), "weapon_skill=unskilled"),
        (whole(NEW, "Demonbane"), "weapon_skill=unskilled"),
        (whole("AC:1\n", "lance"), "weapon_skill="),
        (whole("You have basic skill with axe.\n", "axe"), "weapon_skill=basic"),
    ]);
}

#[test]
fn only_identified_discoveries_are_known() {
    check([
        (
            "Discoveries\n  scroll of fire called hot (NR 9)\n  wand called wand of cold (oak)\n  bag called holding
             #|..d.# magic koto (harp)\n  katana (samurai sword)\n  helm of brilliance (etched helmet)\n  ring of hunger (ja
             a - a ring of conflict (on left hand)\nb - a pair of\nspeed boots (being worn)",
            "known=helm of brilliance, magic harp, scroll of fire",
        ),
        (
            "Discoveries, alphabetically\n* pair of yugake [leather gloves] (old gloves)\n  scroll (READ ME)\n  oil lamp
             helm of brilliance (crystal helmet)\n  small shield (wooden shield) {buy 4}",
            "game=5.0; known=leather gloves, small shield",
        ),
    ]);
}

#[test]
fn the_game_is_set_only_if_one_fits() {
    check(
        [
            ("Exp:3", "game="),
            ("Xp:3 Conf", "game="),
            ("Exp:3\nDl:4", "game=3.6"),
            ("End Game $:0", "game=3.4.3"),
            ("End Game $:0 Xp:3", "game="),
            ("HP:1(2) Xp:3/40\nHome 2 T:9   5.0.0", "game=5.0"),
            ("HP:1(2)\nI also play 5.0.0", "game="),
            ("Exp:3\nMacOS NetHack Version 5.0.0 - last build today", "game=5.0"),
            ("Windows NetHack Version 3.6.1 - last revision today", "game=3.6"),
            ("Current Status:\nUnix NetHack Version 3.7.0-0 Work-in-progress - last build today", "game="),
            ("Unix xNetHack Version 5.0.0 - last build today", "game="),
        ]
        .map(|(marks, game)| (format!("AC:1\n{marks}"), game)),
    );
}

#[test]
fn a_hero_file_may_be_typed_loosely() {
    let typed = "```toml\n# was HP:1(2)\nGame = 3.6.7\nRole = Priestess # mine\nstr = 18/100\nMax HP = 1,200\nluck: −2
        reflection = YES\nweapon = “vorpal blade”\nknown = ['Wand of Fire', 'luckstone', 'luckstone']\n```";
    assert_eq!(
        read(typed),
        "game=3.6; role=priest; str=18/**; max_hp=1200; luck=-2; weapon=Vorpal Blade; reflection=true; \
        known=luckstone, wand of fire"
    );
    assert_eq!(read("game = \"5.0\""), "");
}

#[test]
fn a_slip_in_a_hero_file_has_a_place_and_a_way_out() {
    for (line, advice) in [
        ("lcuk = 3", "did you mean \"luck\""),
        ("name = \"Al\"", "the fields are game, role"),
        ("luck = 14", "from -13 to 13"),
        ("luck = high", "from -13 to 13"),
        ("luck = [1, 2]", "remove the brackets"),
        ("role = \"valkirie\"", "did you mean \"valkyrie\""),
        ("reflection = maybe", "true or false"),
        ("known = [\"wand of fier\"]", "did you mean \"wand of fire\""),
        ("Experience level = 4", "remove one"),
        ("role = \"wizard", "double quotes"),
    ] {
        let error = format!("xl = 3\n{line}").parse::<Hero>().unwrap_err()[0].to_string();
        assert!(error.contains("the text:2:") && error.contains(advice), "{error}");
    }
}

#[test]
fn a_field_is_set_with_the_checks_of_a_file() {
    let mut hero: Hero = STATUS.parse().unwrap();
    hero.retain(|field| ["xl", "ac"].contains(&field.name.as_str()));
    for (name, text) in [("ac", " "), ("known", "sack, oil lamp"), ("race", "Elven")] {
        hero.set(name, text).unwrap();
    }
    assert!(hero.set("xl", "31").is_err());
    assert_eq!(hero.to_string(), "race = \"elf\"\nxl = 5\nknown = [\n  \"oil lamp\",\n  \"sack\",\n]\n");
}

#[test]
fn a_field_is_kept_with_what_must_be_said_of_it() {
    let kept = |truth: bool, name: &str| {
        let file = format!("xl = 3\nweapon = 'axe'\ntwo_weapons = {truth}\npolymorphed = {truth}");
        let mut hero: Hero = file.parse().unwrap();
        hero.retain(|field| field.name == name);
        read(&hero.to_string())
    };
    assert_eq!(kept(true, "weapon"), "weapon=axe; two_weapons=true; polymorphed=true");
    assert_eq!(kept(true, "xl"), "xl=3; polymorphed=true");
    assert_eq!([kept(true, "luck"), kept(false, "weapon")], ["", "weapon=axe"]);
}

#[test]
fn the_command_warns_apart_from_the_file_that_it_prints() {
    let work = Workdir::new();
    for (more, said) in [
        ("HP:0(52)", "0 hit points"),
        ("HD:4", "polymorphed"),
        ("b - a club (wielded in other hand)", "two weapons"),
        ("b - a lance (weapon in hand)", "wielded lance"),
        ("b - the +1 Sting (weapon in hand)", "powers of Sting"),
        ("b - a burnt club (weapon in hand)", "eroded"),
        ("Current Attributes:\nYou are very lucky.", "from 5 to 9"),
        ("Unix EvilHack Version 0.8.4 - last build today", "variant"),
        ("luck = 3", "`luck` was not read"),
    ] {
        let ran = work.write("paste.txt", format!("{STATUS}{more}")).run(&["hero", "paste.txt"]);
        assert!(ran.stderr.contains(said) && ran.stderr.lines().count() == 1, "{more}: {}", ran.stderr);
        assert!(ran.code == Some(0) && read(&ran.stdout).contains("dex=13"), "{more}");
    }
}

#[test]
fn the_command_reads_standard_input_and_refuses_what_it_must() {
    let work = Workdir::new();
    work.write("paste.txt", STATUS.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let piped = |args: &[&str]| {
        work.command(args).stdin(std::fs::File::open(work.path("paste.txt")).unwrap()).output().unwrap()
    };
    let whole = piped(&["hero", "-"]);
    assert_eq!((read(str::from_utf8(&whole.stdout).unwrap()).as_str(), whole.stderr.len()), (FIELDS, 0));
    let cut = piped(&["hero", "-", "--limit", "file_size=99"]);
    assert!(cut.status.code() == Some(2) && String::from_utf8_lossy(&cut.stderr).contains("limit of 99"));
    let ran = work.write("words.txt", "Can I beat it?").run(&["hero", "words.txt"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("no hero") && ran.stderr.contains("status lines"));
}

#[test]
fn the_manual_has_sound_examples_and_every_field() {
    let manual = include_str!("../../docs/hero.md");
    let example = |language| manual.split("```").find_map(|block| block.strip_prefix(language)).unwrap();
    check([(example("text"), "role=valkyrie; hp=38"), (example("toml"), "luck=2")]);
    for row in include_str!("../../src/games/rules/tables/hero/fields.csv").lines().skip(1) {
        assert!(manual.contains(&format!("`{}`", row.split(',').next().unwrap())), "{row}");
    }
}
