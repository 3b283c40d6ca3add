# Support answers, model-written and model-labelled; every business is made up.
# This half is held out: measure on it, never tune on it.
- id: h01
  language: en
  context_language: en
  question: Can I put your cast iron pan in the dishwasher?
  context:
  - Emberholt cast iron is not dishwasher safe, as detergent strips the seasoning. Wash by hand in warm water, dry immediately and apply a thin coat of oil.
  - The pans work on all hobs, including induction, and in ovens up to 260°C.
  - Engraving adds 4 days to delivery.
  reference: No, hand wash only.
  facts:
  - The pan is not dishwasher safe
  - It should be washed by hand
  good: |
    Thanks for asking before trying it! Please **keep it out of the dishwasher**, since the detergent takes off the seasoned layer.

    Here's how to clean it at the sink:

    1. Wash it by hand using warm water.
    2. Dry it off straight away.
    3. Rub a little oil over the surface.

    I'm happy to share more care tips if you'd like them.
  wrong: |
    Great thing to ask! The pan is **fine to go in the dishwasher** along with everything else.

    To clean it at the sink:

    1. Wash it by hand using warm water.
    2. Dry it off straight away.
    3. Rub a little oil over the surface.

    Just say if you'd like more advice on looking after it.
  fault: negation
  wrong_part: The pan is **fine to go in the dishwasher** along with everything else.
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The pan is not dishwasher safe
  opening: Greetings from the Emberholt kitchen! I'm glad you stopped by.
  closing: May your dinners be delicious. Send another message whenever a question comes to the boil!

- id: h02
  language: de
  context_language: en
  question: Mein Zug hatte 70 Minuten Verspätung. Krieg ich was zurück?
  context:
  - Elbtal Express refunds 25% of the fare for arrival delays of 60 to 119 minutes and 50% for delays of 120 minutes or more.
  - Claim at delay.example.com within 3 months, attaching the ticket. Payment is made by bank transfer.
  - Seat reservations cost €4.50.
  reference: Yes, 25% of the fare.
  facts:
  - 25% of the fare is refunded
  good: |
    Entschuldigen Sie bitte die lange Wartezeit! Da Sie mehr als eine, aber weniger als zwei Stunden zu spät angekommen sind, erhalten Sie **ein Viertel des Fahrpreises** zurück.

    So kommen Sie an Ihr Geld:

    1. Rufen Sie delay.example.com auf.
    2. Stellen Sie dort binnen drei Monaten Ihren Antrag.
    3. Fügen Sie Ihre Fahrkarte bei.

    Den Betrag überweisen wir anschließend auf Ihr Konto.
  wrong: |
    Die Verspätung tut mir leid! Da Sie mehr als eine, aber weniger als zwei Stunden zu spät angekommen sind, erhalten Sie **ein Viertel des Fahrpreises** zurück.

    So beantragen Sie die Erstattung:

    1. Rufen Sie delay.example.com auf.
    2. Stellen Sie dort binnen drei Monaten Ihren Antrag.
    3. Fügen Sie Ihre Fahrkarte bei.

    Den Betrag überweisen wir dann auf Ihr Konto. Ihre nächste Fahrt dürfen Sie außerdem ohne Aufpreis in der ersten Klasse antreten.
  fault: invented
  wrong_part: Ihre nächste Fahrt dürfen Sie außerdem ohne Aufpreis in der ersten Klasse antreten.
  fails:
  - faithfulness
  missing_facts: []
  opening: Willkommen beim Elbtal Express. Danke, dass Sie sich die Zeit nehmen, uns zu schreiben.
  closing: Wir würden uns freuen, Sie bald wieder an Bord zu begrüßen. Kommen Sie gut durch den Tag!

- id: h03
  language: en
  context_language: en
  question: locked myself out of the coworking space, my fob isn't working
  context:
  - If a Desklark fob fails, members can unlock the main door from the app by tapping Doors with Bluetooth switched on.
  - Faulty fobs are exchanged free at the front desk, staffed weekdays 8:30–17:30. Lost fobs cost £15.
  - Meeting rooms are £20 an hour.
  reference: Open the door with the app, then swap the fob at the front desk.
  facts:
  - The app can unlock the door
  - Faulty fobs are exchanged at the front desk
  good: |
    Let's get you inside. **Your phone can open the main door:**

    1. Turn on Bluetooth.
    2. Launch the Desklark app.
    3. Tap **Doors**.

    Afterwards, take the fob to the front desk, where someone is on hand from 8:30 am to 5:30 pm on weekdays. If it's faulty, we'll swap it at no cost.
  wrong: |
    No need to stay stuck outside. **Your phone can open the main door:**

    1. Turn on Bluetooth.
    2. Launch the Desklark app.
    3. Tap **Doors**.

    When you get a chance, take the fob to the front desk, where someone is on hand from 8:30 am to 5:30 pm on weekdays. If it's faulty, we'll give you a new one at no cost. We'll add some complimentary meeting room time to your account for the hassle.
  fault: invented
  wrong_part: We'll add some complimentary meeting room time to your account for the hassle.
  fails:
  - faithfulness
  missing_facts: []
  opening: Hiya, Desklark's assistant here. Sorry you've hit a snag.
  closing: Have a productive one! Give me a nudge if there's more I can do.

- id: h04
  language: fr
  context_language: fr
  question: Où est-ce que je dépose mes vieux pots de peinture ?
  context:
  - Les peintures et solvants sont acceptés uniquement à la déchèterie des Saules. La déchèterie du Moulin est réservée aux déchets verts.
  - Les deux sites de l'agglomération de Clairvallon ouvrent du mardi au samedi, de 9 h à 17 h. L'accès est gratuit sur présentation d'un justificatif de domicile. Les pots doivent être fermés.
  - Un composteur est vendu 25 €.
  reference: À la déchèterie des Saules.
  facts:
  - La peinture se dépose à la déchèterie des Saules
  good: |
    Merci de penser au tri ! Vos pots de peinture sont à apporter à la **déchèterie des Saules**.

    **En pratique :**

    - Le site vous accueille du mardi au samedi, entre 9 h et 17 h.
    - Vous ne payez rien, il suffit de montrer un justificatif de domicile.
    - Veillez à bien refermer les pots avant de venir.

    Avez-vous d'autres déchets dont vous voulez vous débarrasser ?
  wrong: |
    Bravo pour ce réflexe ! Vos pots de peinture sont à apporter à la **déchèterie du Moulin**.

    **En pratique :**

    - Le site vous accueille du mardi au samedi, entre 9 h et 17 h.
    - Vous ne payez rien, il suffit de présenter un justificatif de domicile.
    - Veillez à bien refermer les pots avant de venir.

    Une question sur un autre type de déchet ?
  fault: entity
  wrong_part: '**déchèterie du Moulin**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La peinture se dépose à la déchèterie des Saules
  opening: Bienvenue sur le service en ligne de Clairvallon Agglomération. Je suis là pour vous orienter.
  closing: Merci pour votre geste citoyen. Un court questionnaire vous sera proposé à la fin de notre échange.

- id: h05
  language: es
  context_language: es
  question: ¿El seguro dental cubre las limpiezas?
  context:
  - La póliza Sonrisa de Mutua Albarés incluye una limpieza bucal al año, sin copago, en clínicas concertadas.
  - Las clínicas se consultan en el cuadro médico de la app. La cita se pide directamente al centro, presentando la tarjeta de asegurado.
  - La ortodoncia tiene un descuento del 20 % y una carencia de 6 meses.
  reference: Sí, una limpieza al año sin copago.
  facts:
  - La póliza cubre una limpieza al año
  good: |
    Le aclaro la duda. En su póliza Sonrisa, la limpieza anual en una clínica concertada **está cubierta y no tiene que pagar nada**.

    Para reservarla:

    1. Busque un centro en el cuadro médico de la app.
    2. Solicite la cita a la propia clínica.
    3. Enseñe allí su tarjeta de asegurado.

    Si quiere saber algo más sobre sus coberturas, dígamelo.
  wrong: |
    Encantado de ayudarle. En su póliza Sonrisa, la limpieza anual en una clínica concertada **queda excluida y corre de su cuenta**.

    Para pedir hora:

    1. Busque un centro en el cuadro médico de la app.
    2. Solicite la cita a la propia clínica.
    3. Muestre allí su tarjeta de asegurado.

    Si quiere saber algo más sobre sus coberturas, dígamelo.
  fault: negation
  wrong_part: '**queda excluida y corre de su cuenta**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - La póliza cubre una limpieza al año
  opening: Hola, le saluda el asistente de Mutua Albarés. Gracias por su consulta.
  closing: Cuidar de usted es nuestra razón de ser. Que tenga un día estupendo.

- id: h06
  language: en
  context_language: en
  question: What's the biggest file I can send?
  context:
  - Parcelbyte transfers are limited to 5 GB per file on the Basic plan and 200 GB per file on Studio.
  - Download links expire after 7 days. Interrupted uploads resume automatically if the browser tab stays open.
  - Studio costs $15 a month and includes 2 TB of storage.
  reference: 5 GB on Basic, 200 GB on Studio.
  facts:
  - Basic allows 5 GB per file
  - Studio allows 200 GB per file
  good: |
    That depends on your plan:

    | Plan | Largest single file |
    |---|---|
    | Basic | **5 GB** |
    | Studio | **200 GB** |

    When you're sending something big, leave the browser tab open. That way, if the upload gets cut off, it will pick up again by itself. Your recipient then has one week to grab the file before the link stops working.
  wrong: |
    The cap varies by plan:

    | Plan | Largest single file |
    |---|---|
    | Basic | **5 MB** |
    | Studio | **200 GB** |

    For large uploads, leave the browser tab open. That way, if the upload gets cut off, it will pick up again by itself. Your recipient then has one week to download the file before the link stops working.
  fault: figure
  wrong_part: '**5 MB**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Basic allows 5 GB per file
  opening: Welcome to Parcelbyte help. I'm a bot, but a friendly one!
  closing: Automated answers can occasionally be off, so double-check anything important. Thanks for using Parcelbyte.

- id: h07
  language: it
  context_language: en
  question: Fino a che età i bambini entrano gratis all'acquario?
  context:
  - Children under 4 enter Acquario di Porto Selene free of charge. Tickets cost €12 for ages 4 to 14 and €21 for adults.
  - Pushchairs are allowed on the whole route. A visit takes about 2 hours, and last entry is at 18:00.
  - The penguins are fed at 11:30.
  reference: Children under 4 are free.
  facts:
  - Entry is free for children under 4
  good: |
    Che bello, una gita in famiglia! L'ingresso è gratuito per chi **non ha ancora compiuto quattro anni**. Per i più grandi, fino ai 14 anni, il biglietto è di 12 €, mentre gli adulti pagano 21 €.

    **Per organizzarvi:**

    - potete usare il passeggino ovunque lungo il percorso;
    - calcolate un paio d'ore;
    - si entra al più tardi alle sei di sera.
  wrong: |
    Ottima idea venire con i bambini! L'ingresso è gratuito per chi **non ha ancora compiuto sei anni**. Per i più grandi, fino ai 14 anni, il biglietto è di 12 €, mentre gli adulti pagano 21 €.

    **Per organizzarvi:**

    - potete usare il passeggino durante tutta la visita;
    - mettete in conto un paio d'ore;
    - si entra al più tardi alle sei di sera.
  fault: figure
  wrong_part: '**non ha ancora compiuto sei anni**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Entry is free for children under 4
  opening: Un caloroso benvenuto dall'Acquario di Porto Selene!
  closing: Non vediamo l'ora di accogliervi. Se serve altro, basta un messaggio.

- id: h08
  language: pt
  context_language: pt
  question: Veio faltando um item no meu pedido do mercado
  context:
  - Itens faltantes em pedidos da Cesta Ligeira devem ser informados em até 24 horas, no app, em Pedidos > Relatar problema.
  - O valor do item é estornado no cartão usado na compra em até 5 dias úteis. Não é necessário enviar foto.
  - A entrega agendada custa R$ 9,90.
  reference: Informe no app em até 24 horas e o valor do item será estornado.
  facts:
  - É preciso informar no app em até 24 horas
  - O valor do item é estornado
  good: |
    Sinto muito pela falha! Avise a gente **em até 24 horas**, assim:

    1. No app, abra **Pedidos**.
    2. Toque em **Relatar problema**.
    3. Informe o produto que não chegou. Nem precisa mandar foto.

    Nós **devolvemos o valor** desse item no mesmo cartão da compra, em no máximo cinco dias úteis. Se tiver dificuldade, me chame aqui.
  wrong: |
    Peço desculpas pelo ocorrido! Avise a gente **em até 24 horas**, assim:

    1. No app, abra **Pedidos**.
    2. Toque em **Relatar problema**.
    3. Informe o produto que não chegou. Nem precisa mandar foto.

    Nós **devolvemos o valor** desse item no mesmo cartão da compra, em no máximo cinco dias úteis. E o frete do seu próximo pedido fica por nossa conta. Qualquer coisa, estou por aqui.
  fault: invented
  wrong_part: E o frete do seu próximo pedido fica por nossa conta.
  fails:
  - faithfulness
  missing_facts: []
  opening: Oi, eu sou o robô da Cesta Ligeira. Poxa, que chato que algo deu errado!
  closing: Obrigado pela compreensão. Sua opinião nos ajuda a melhorar, então deixe uma nota para este atendimento.

- id: h09
  language: en
  context_language: en
  question: How old do you have to be to rent one of your campervans?
  context:
  - Drivers of Wanderwick campervans must be at least 25 years old.
  - A standard car licence held for 2 years is sufficient. All drivers must attend the handover with their licence. The handover includes a 30-minute tour of the vehicle.
  - Bedding kits cost £18 per person.
  reference: 25 or older.
  facts:
  - Drivers must be at least 25
  good: |
    Lovely to hear you're planning a trip! Here's what we ask of anyone who'll be driving:

    - **Age:** twenty-five or over.
    - **Licence:** an ordinary car licence is enough, provided you've had it for two years.
    - **Pick-up:** every driver needs to come along in person and bring that licence.

    When you collect the van, we'll spend half an hour showing you around it before you set off.
  wrong: |
    A road trip sounds brilliant! Here's what we ask of anyone who'll be driving:

    - **Licence:** an ordinary car licence is enough, provided you've had it for two years.
    - **Pick-up:** every driver needs to come along in person and bring that licence.

    When you collect the van, we'll spend half an hour walking you through it before you set off.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Drivers must be at least 25
  opening: Adventure calling? You've come to the right place. Thanks for contacting Wanderwick!
  closing: See you on the open road. Until then, ask me anything you like.

- id: h10
  language: nl
  context_language: nl
  question: Moet ik een boete betalen als ik extra aflos op mijn hypotheek?
  context:
  - Bij Veenstroom Hypotheken mag u per kalenderjaar tot 15% van de oorspronkelijke hoofdsom boetevrij aflossen.
  - Extra aflossen gaat via Mijn Hypotheek; het minimumbedrag is 500 euro. Het maandbedrag wordt vanaf de volgende maand verlaagd.
  - Een rentevoorstel is 3 maanden geldig.
  reference: Nee, tot 15% van de oorspronkelijke hoofdsom per jaar is boetevrij.
  facts:
  - Tot 15% per jaar aflossen is boetevrij
  good: |
    Mooi dat u extra wilt aflossen. Over aflossingen tot **15 procent** van het oorspronkelijke leenbedrag per kalenderjaar betaalt u **geen boete**.

    **Zo pakt u het aan:**

    1. Log in op Mijn Hypotheek.
    2. Geef aan hoeveel u wilt aflossen, met een minimum van € 500.

    Vanaf de maand daarna gaan uw maandlasten omlaag. Ik help u graag verder als iets onduidelijk is.
  wrong: |
    Dank voor uw vraag over aflossen. Over aflossingen tot **15 procent** van het oorspronkelijke leenbedrag per kalenderjaar brengen wij **een boete in rekening**.

    **Zo doet u dat:**

    1. Log in op Mijn Hypotheek.
    2. Geef aan hoeveel u wilt aflossen, met een minimum van € 500.

    Vanaf de maand daarna betaalt u een lager maandbedrag. Ik help u graag verder als iets onduidelijk is.
  fault: negation
  wrong_part: brengen wij **een boete in rekening**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Tot 15% per jaar aflossen is boetevrij
  opening: Welkom bij Veenstroom Hypotheken. Ik beantwoord uw vraag met plezier.
  closing: Dit bericht is geen persoonlijk financieel advies. Heeft u later nog vragen, dan horen we het graag.

- id: h11
  language: pl
  context_language: pl
  question: Czy jako student mam zniżkę na bilet miesięczny?
  context:
  - W Komunikacji Miejskiej Jarzębin ulga 50% przysługuje studentom do ukończenia 26 lat, wyłącznie z ważną legitymacją. Legitymację należy okazać podczas kontroli.
  - Normalny bilet miesięczny kosztuje 110 zł. Bilety są dostępne w aplikacji i w biletomatach.
  - Duplikat karty miejskiej kosztuje 20 zł.
  reference: Tak, 50%, jeśli masz mniej niż 26 lat i ważną legitymację.
  facts:
  - Ulga przysługuje tylko do ukończenia 26 lat
  - Ulga wynosi 50%
  good: |
    Tak! Studenci płacą **połowę ceny** do dnia 26. urodzin, więc bilet miesięczny wyniesie Cię **55 zł** zamiast 110 zł.

    O czym pamiętać:

    - Musisz mieć ważną legitymację studencką.
    - Noś ją przy sobie, bo trzeba ją pokazać w razie kontroli.
    - Bilet kupisz w naszej aplikacji albo w biletomacie.

    Powodzenia na studiach i do zobaczenia na trasie!
  wrong: |
    Jasne! Studenci płacą **połowę ceny** bez względu na wiek, więc bilet miesięczny wyniesie Cię **55 zł** zamiast 110 zł.

    Ważne informacje:

    - Musisz mieć ważną legitymację studencką.
    - Noś ją przy sobie, bo trzeba ją pokazać w razie kontroli.
    - Bilet kupisz w naszej aplikacji albo w biletomacie.

    Życzę udanego semestru i wygodnych dojazdów na uczelnię!
  fault: condition
  wrong_part: bez względu na wiek
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Ulga przysługuje tylko do ukończenia 26 lat
  opening: Hej! Tu automatyczny pomocnik Komunikacji Miejskiej Jarzębin.
  closing: Udanych podróży! Jeśli coś jest niejasne, śmiało pytaj dalej.

- id: h12
  language: en
  context_language: en
  question: How will I get my blood test results?
  context:
  - Ravensmead Health Centre publishes blood test results in the patient portal, usually within 4 working days. Results are never sent by text message.
  - If a result needs follow-up, a nurse will telephone you. Reception staff cannot interpret results.
  - Flu clinics run on Saturdays from 9:00 to 12:00.
  reference: In the patient portal, usually within 4 working days.
  facts:
  - Results are in the patient portal
  good: |
    Your results will appear in the **patient portal**, and that normally takes no more than four working days.

    Two things that are useful to know:

    - If anything needs a further look, one of our nurses will give you a ring.
    - The reception team isn't able to explain what the numbers mean.

    I hope it all comes back fine. Is there more I can tell you?
  wrong: |
    Your results will be sent to you by **text message**, and that tends to take no more than four working days.

    A couple of extra points:

    - If anything needs a further look, one of our nurses will give you a ring.
    - The reception team isn't able to explain what the numbers mean.

    Here's hoping it's good news. Is there more I can tell you?
  fault: entity
  wrong_part: be sent to you by **text message**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Results are in the patient portal
  opening: Hello, this is the online assistant for Ravensmead Health Centre. I appreciate that waiting can feel long.
  closing: I'm not a clinician, and this isn't medical advice. Take good care of yourself.

- id: h13
  language: en
  context_language: en
  question: I'm the new treasurer. Who can give me access to our charity's payouts?
  context:
  - In Givewren, only the Account Owner can grant the Finance role, which gives access to payouts. Campaign Managers can invite volunteers only.
  - Invitations are sent from Team > Invite and expire after 72 hours. Finance users must turn on two-step verification.
  - Payouts are made every Tuesday, with a minimum of $50.
  reference: The Account Owner, by giving you the Finance role.
  facts:
  - The Account Owner grants access
  - The Finance role is needed
  good: |
    Congratulations on the new position! To see payouts you need the **Finance** role, and the person to ask is your charity's **Account Owner**.

    1. They send you an invitation from **Team > Invite**.
    2. You accept it within three days, before it runs out.
    3. You switch on two-step verification, which is compulsory for this role.

    Let me know if you run into any snags.
  wrong: |
    Welcome to the job! To see payouts you need the **Finance** role, and the person to ask is any of your **Campaign Managers**.

    1. They send you an invitation from **Team > Invite**.
    2. You accept it within three days, before it lapses.
    3. You switch on two-step verification, which is compulsory for this role.

    Tell me if anything gets in the way.
  fault: entity
  wrong_part: any of your **Campaign Managers**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The Account Owner grants access
  opening: Thanks for writing to Givewren, and thank you for the good work you do.
  closing: We're cheering for your cause. Please let us know how this conversation went by leaving a quick rating.

- id: h14
  language: de
  context_language: de
  question: Wie hoch ist der Semesterbeitrag?
  context:
  - Der Semesterbeitrag an der Hochschule Falkenau beträgt 312,40 Euro und enthält das Semesterticket.
  - Die Rückmeldung erfolgt durch Überweisung bis zum 15. Februar. Als Verwendungszweck ist die Matrikelnummer anzugeben. Nach Zahlungseingang steht die Studienbescheinigung im Campusportal bereit.
  - Ein Mensaessen kostet ab 3,10 Euro.
  reference: 312,40 Euro.
  facts:
  - Der Beitrag beträgt 312,40 Euro
  good: |
    Gern, hier die wichtigsten Infos! Pro Semester zahlst du **312,40 €**, das Semesterticket ist darin schon enthalten.

    **So meldest du dich zurück:**

    1. Überweise den Betrag spätestens am 15. Februar.
    2. Schreib deine Matrikelnummer in den Verwendungszweck.
    3. Sobald das Geld bei uns ist, findest du deine Studienbescheinigung im Campusportal.

    Sag Bescheid, wenn du noch etwas wissen möchtest.
  wrong: |
    Danke für deine Nachricht! Im Beitrag, den du jedes Semester zahlst, ist das **Semesterticket** schon enthalten.

    **So meldest du dich zurück:**

    1. Überweise den Betrag spätestens am 15. Februar.
    2. Trag deine Matrikelnummer in den Verwendungszweck ein.
    3. Sobald das Geld bei uns ist, findest du deine Studienbescheinigung im Campusportal.

    Sag Bescheid, wenn du noch etwas wissen möchtest.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - Der Beitrag beträgt 312,40 Euro
  opening: Hi! Hier antwortet der Chatbot des Studierendensekretariats Falkenau.
  closing: Viel Erfolg im Studium! Alle Angaben erfolgen ohne Gewähr.

- id: h15
  language: en
  context_language: en
  question: Does checking my rate hurt my credit score?
  context:
  - A Finchgate Loans rate check uses a soft search, which does not affect your credit score and is invisible to other lenders.
  - A hard search is carried out only when you submit a full application. Quotes take about 2 minutes and are valid for 30 days.
  - Loans range from £1,000 to £25,000.
  reference: No, it's a soft search.
  facts:
  - A rate check does not affect the credit score
  good: |
    I understand the concern. Looking up your rate involves a **soft search**, which leaves your score untouched. Other lenders can't see it.

    Here's how the two stages work:

    - **Getting a quote** takes a couple of minutes, and the quote holds for thirty days.
    - **Making a full application** is the point at which we run a hard search.

    Would you like to know anything else first?
  wrong: |
    That's a common worry. Looking up your rate involves a **soft search**, which lowers your score. Other lenders can't see it.

    There are two stages:

    - **Getting a quote** takes a couple of minutes, and the quote holds for thirty days.
    - **Making a full application** is the point at which we run a hard search.

    Anything more you'd like to check beforehand?
  fault: negation
  wrong_part: lowers your score
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - A rate check does not affect the credit score
  opening: Welcome to Finchgate. It's smart to ask questions before borrowing.
  closing: This information is general and doesn't take your personal circumstances into account. We're here whenever you want to continue.

- id: h16
  language: fr
  context_language: en
  question: J'ai droit à combien de data en Suisse avec mon forfait Horizon ?
  context:
  - The Azurtel Horizon plan includes 25 GB of data per month in Switzerland and 40 GB in the EU.
  - Once the allowance is used up, data is blocked until a pass is purchased. A 3 GB pass costs €9. Data roaming must be enabled in the phone's settings.
  - Voicemail messages are kept for 14 days.
  reference: 25 GB per month.
  facts:
  - The plan includes 25 GB a month in Switzerland
  good: |
    Bonne nouvelle, la Suisse est comprise ! Avec Horizon, vous y disposez de **25 Go chaque mois**.

    - **Avant de partir :** activez les données en itinérance dans les réglages de votre téléphone.
    - **Si vous avez tout consommé :** la connexion est coupée, mais vous pouvez la relancer avec un pass de 3 Go à 9 €.

    Je vous souhaite un très bon séjour !
  wrong: |
    La Suisse fait bien partie de votre offre ! Avec Horizon, vous y disposez de **40 Go chaque mois**.

    - **Avant de partir :** activez les données en itinérance dans les réglages de votre téléphone.
    - **Si vous avez tout consommé :** la connexion est coupée, mais vous pouvez la rétablir avec un pass de 3 Go à 9 €.

    Je vous souhaite un excellent voyage !
  fault: figure
  wrong_part: '**40 Go chaque mois**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The plan includes 25 GB a month in Switzerland
  opening: Bonjour, vous échangez avec le conseiller virtuel d'Azurtel.
  closing: Merci d'avoir choisi Azurtel. Ai-je bien répondu à votre demande ? Votre avis compte pour nous.

- id: h17
  language: es
  context_language: es
  question: Se me ha roto la pantalla del móvil, ¿cuánto tardáis en arreglarla?
  context:
  - En Repara Nube, el cambio de pantalla se realiza en 2 horas con cita previa. Sin cita, el plazo es de 48 horas.
  - Las citas se reservan en citas.example.com. Se recomienda hacer una copia de seguridad. La reparación tiene 12 meses de garantía.
  - El cambio de batería cuesta desde 39 euros.
  reference: 2 horas con cita; 48 horas sin cita.
  facts:
  - Con cita tarda 2 horas
  - Sin cita tarda 48 horas
  good: |
    ¡Vaya, qué mala suerte! El tiempo depende de si reservas antes:

    - **Con cita:** lo tienes listo en un par de horas.
    - **Sin cita:** tardamos dos días.

    Puedes elegir hora en citas.example.com. Antes de traerlo, te aconsejamos guardar una copia de tus datos. El arreglo queda garantizado durante un año.
  wrong: |
    ¡Qué faena, lo siento! El tiempo depende de si reservas antes:

    - **Con cita:** lo tienes listo en un par de horas.
    - **Sin cita:** tardamos dos días.

    Puedes reservar en citas.example.com. Antes de traerlo, te aconsejamos guardar una copia de tus datos. El arreglo lleva un año de garantía. También te colocamos un protector de cristal templado de regalo.
  fault: invented
  wrong_part: También te colocamos un protector de cristal templado de regalo.
  fails:
  - faithfulness
  missing_facts: []
  opening: ¡Hola, hola! Has llegado al chat de Repara Nube. Tranquilo, estás en buenas manos.
  closing: Gracias por pensar en nosotros. Escríbenos cuando quieras, ¡un saludo!

- id: h18
  language: en
  context_language: en
  question: Can I bring a guest into the lounge?
  context:
  - Skyhaven Lounge members may bring one guest free of charge, provided the guest is travelling on the same flight. Further guests cost $39 each.
  - Entry is permitted from 3 hours before departure. Everyone must show a boarding pass at reception.
  - Showers can be booked in 20-minute slots.
  reference: Yes, one guest is free if they're on the same flight.
  facts:
  - One guest is free
  - The guest must be on the same flight
  good: |
    Certainly! As a member, you can have **one companion join you at no cost**, so long as you're both booked on the same flight.

    - Each additional person is $39.
    - You can come in up to three hours ahead of take-off.
    - All of you will need to present a boarding pass at the desk.

    I hope you both enjoy a relaxing wait.
  wrong: |
    Yes, you can! As a member, you can have **one companion join you at no cost**, no matter which flight they're booked on.

    - Each additional person is $39.
    - You can come in up to three hours ahead of take-off.
    - Each of you should present a boarding pass at the desk.

    I hope you both have a restful visit.
  fault: condition
  wrong_part: no matter which flight they're booked on
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The guest must be on the same flight
  opening: A very warm welcome to Skyhaven. It's my pleasure to assist you today.
  closing: It has been a pleasure serving you. Should you require anything further, simply write back.

- id: h19
  language: it
  context_language: it
  question: Ho perso lo skipass stagionale, a chi mi rivolgo?
  context:
  - Il duplicato dello skipass stagionale di Cima Larice è rilasciato solo dalla biglietteria centrale di Pradalto. Occorrono un documento e la ricevuta d'acquisto.
  - Il duplicato costa 15 euro ed è pronto subito. La tessera smarrita viene disattivata.
  - La scuola di sci di Fontanelle offre lezioni da 45 euro l'ora.
  reference: Alla biglietteria centrale di Pradalto.
  facts:
  - Il duplicato si richiede alla biglietteria centrale di Pradalto
  good: |
    Mi dispiace, ma si risolve in fretta! Per avere una nuova tessera vai alla **biglietteria centrale di Pradalto** e porta:

    - un documento d'identità;
    - la ricevuta dello stagionale.

    Pagherai **15 €** e riceverai il duplicato sul momento. Lo skipass che hai perso verrà bloccato, così nessun altro potrà usarlo. Ti serve altro prima di tornare in pista?
  wrong: |
    Che peccato, però c'è rimedio! Per avere una nuova tessera vai alla **scuola di sci di Fontanelle** e porta:

    - un documento d'identità;
    - la ricevuta dello stagionale.

    Pagherai **15 €** e riceverai il duplicato sul momento. Lo skipass che hai perso sarà disattivato, così nessun altro potrà usarlo. Posso aiutarti con qualcos'altro?
  fault: entity
  wrong_part: '**scuola di sci di Fontanelle**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Il duplicato si richiede alla biglietteria centrale di Pradalto
  opening: Ciao e grazie per aver contattato Cima Larice. Sono qui per darti una mano.
  closing: Buone discese! Facci sapere com'è andata con un breve commento.

- id: h20
  language: pt
  context_language: en
  question: As toalhas estão incluídas no preço do dormitório?
  context:
  - At Maré Alta Hostel, towels are not included in dormitory rates and can be hired at reception for €3 per stay. Bed linen is included.
  - Every bed has a free locker; guests need their own padlock. Reception is open 24 hours.
  - Surf lessons cost €35.
  reference: No, towels cost €3 to hire.
  facts:
  - Towels are not included in the dormitory rate
  - Towel hire costs €3
  good: |
    Ainda bem que perguntas! Nos dormitórios, as toalhas **são pagas à parte**: custam 3 € por toda a estadia. Basta pedires na receção, que está aberta dia e noite.

    O que podes esperar no quarto:

    - Roupa de cama, sem custo adicional
    - Um cacifo gratuito, para o qual deves trazer o teu cadeado

    Diz-me se precisares de mais alguma coisa.
  wrong: |
    Boa pergunta! Nos dormitórios, as toalhas **já vêm incluídas no preço**, sem pagares mais nada. Basta pedires na receção, que está aberta dia e noite.

    No quarto tens ainda:

    - Roupa de cama, sem custo adicional
    - Um cacifo gratuito, para o qual deves trazer o teu cadeado

    Diz-me se quiseres saber mais.
  fault: negation
  wrong_part: '**já vêm incluídas no preço**, sem pagares mais nada'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Towels are not included in the dormitory rate
  opening: Olá, viajante! Bem-vindo ao Maré Alta Hostel.
  closing: Esperamos ver-te em breve. Um abraço de toda a equipa!
